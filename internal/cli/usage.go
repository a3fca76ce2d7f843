package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// unlimited is the most arguments of a command that takes any number.
const unlimited = math.MaxInt

// takesArgs accepts from least to most arguments.
func takesArgs(least, most int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch missing := least - len(args); {
		case missing == 1:
			return errors.New("an argument is missing")
		case missing > 1:
			return fmt.Errorf("%d arguments are missing", missing)
		case len(args) > most:
			// The argument is not quoted, since it may be a password.
			return fmt.Errorf("too many arguments: this command takes %s", describeArgLimit(most))
		}
		return nil
	}
}

func describeArgLimit(most int) string {
	if most == 0 {
		return "none"
	}
	return "at most " + decimal(most)
}

// conflictsAnnotation is the key under which a flag lists those that cannot be given with it.
const conflictsAnnotation = "idem_conflicts"

// markConflicting refuses a flag together with any of the others.
func markConflicting(cmd *cobra.Command, name string, others ...string) {
	for _, other := range others {
		cmd.MarkFlagsMutuallyExclusive(name, other) // for completion; it panics for an undefined flag
	}
	_ = cmd.Flags().SetAnnotation(name, conflictsAnnotation, others) // It fails only for an undefined flag.
}

// checkFlags names a missing or conflicting flag. It runs before cobra's own
// checks, whose messages are hard to read.
func checkFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, required := flag.Annotations[cobra.BashCompOneRequiredFlag]; required && !flag.Changed {
			_, meaning := pflag.UnquoteUsage(flag)
			err = fmt.Errorf("--%s is missing: give %s", flag.Name, meaning)
		}
		for _, other := range flag.Annotations[conflictsAnnotation] {
			if flag.Changed && cmd.Flags().Changed(other) {
				err = fmt.Errorf("--%s and --%s cannot be used together", flag.Name, other)
			}
		}
	})
	return err
}

// describeFlagError rewords pflag's error for a missing or wrong value.
func describeFlagError(_ *cobra.Command, err error) error {
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value", missing.GetFlag().Name)
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	cause := invalid.Unwrap()
	switch {
	case invalid.GetFlag().Value.Type() == "bool":
		cause = errors.New("give true or false")
	case errors.Is(cause, strconv.ErrSyntax):
		cause = errors.New("give a whole number")
	case errors.Is(cause, strconv.ErrRange):
		cause = errors.New("the number is too large")
	}
	return fmt.Errorf("--%s cannot be %q: %w", invalid.GetFlag().Name, invalid.GetValue(), cause)
}
