// Package feed reads and writes RSS, Atom and JSON Feed through one model.
//
// [Parse] reads RSS 0.90 to 2.0, RSS 1.0, Atom 0.3 and 1.0, and JSON Feed, in
// any declared encoding. It repairs common faults, and lists them in
// [Feed.Problems]. What the model has no field for
// is kept in an [Extra]. [Write] turns the model into any of the formats, and
// says what the format could not hold.
//
// # The model
//
// A [Feed] has Atom's names for what the formats share. Absent values are zero,
// and nothing is inherited: an entry without authors has none, whatever its feed
// has. Ids are trimmed and otherwise untouched. Addresses are resolved against
// xml:base and [WithBase]. Namespaces are recognised by URI, not by prefix.
//
// A document that is cut short gives its whole entries, and sets [Feed.Damaged].
//
// Parse and Write keep no state, and may be called from many goroutines.
//
// # Security
//
// A feed is untrusted input. Markup is not sanitised: sanitise it
// before showing it, or use [Text.Plain]. Addresses may have any scheme. Parse
// never opens a file or a connection, and refuses documents beyond its limits
// on size, nesting and entity expansion.
package feed
