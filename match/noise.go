package match

import (
	"cmp"
	"slices"
)

// noisyPlace is a place at which the feed changes its entries, with how firmly
// that is believed to be noise.
type noisyPlace struct {
	place  place
	belief uint8
}

const (
	// noiseFloor is the belief from which a place is noisy. One poll that changes
	// most entries there reaches it, and so do four that change a good part.
	noiseFloor = 4
	// noiseCeiling bounds how many polls it takes to unlearn a place.
	noiseCeiling   = 12
	maxNoisyPlaces = 48
)

// learnNoise counts at which places the known entries of this poll changed.
func (m *matcher) learnNoise() {
	changed, known := map[place]int{}, 0
	lastRow := map[place]int{}
	for i := range m.rows {
		r := &m.rows[i]
		known += count(r.key != 0 && r.lead == i)
		for _, s := range r.difference {
			for _, at := range slices.Concat(s.starts, s.ends) {
				if lastRow[at] != i+1 {
					changed[at]++
					lastRow[at] = i + 1
				}
			}
		}
	}
	beliefs := map[place]int{}
	for _, p := range m.memory.noise {
		beliefs[p.place] = int(p.belief) - count(changed[p.place] == 0)
	}
	for at, n := range changed {
		switch invisible := at >= place(linkPart) && at < firstTextPlace; {
		case n >= 2 && 2*n > known:
			beliefs[at] += noiseFloor
		case n >= 3 && 10*n >= known, invisible && n == known:
			beliefs[at]++
		}
	}
	for at, belief := range beliefs {
		if belief > 0 {
			m.noise = append(m.noise, noisyPlace{at, uint8(min(belief, noiseCeiling))})
		}
	}
	slices.SortFunc(m.noise, func(a, b noisyPlace) int {
		return cmp.Or(cmp.Compare(b.belief, a.belief), cmp.Compare(a.place, b.place))
	})
	m.noise = m.noise[:min(len(m.noise), maxNoisyPlaces)]
}

// partSet holds a set of parts.
type partSet [partLimit]bool

func (s partSet) isEmpty() bool { return s == partSet{} }

// isVisible reports whether a reader would see a change of these parts.
func (s partSet) isVisible() bool { return s[titlePart] || s[textPart] || s[picturesPart] }

// classify returns the parts that changed in earnest, and those that changed by noise.
func (m *matcher) classify(d difference) (changed, noise partSet) {
	for _, s := range d {
		floor := uint8(noiseFloor * (1 + count(s.slow)))
		isNoisy := func(at place) bool {
			return slices.ContainsFunc(m.noise, func(p noisyPlace) bool { return p.place == at && p.belief >= floor })
		}
		if slices.ContainsFunc(s.starts, isNoisy) && slices.ContainsFunc(s.ends, isNoisy) {
			noise[s.part] = true
		} else {
			changed[s.part] = true
		}
	}
	return changed, noise
}
