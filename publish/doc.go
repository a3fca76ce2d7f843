// Package publish keeps a publisher's ids permanent, whatever the generator does.
//
// Subscribers see an entry again when its id changes, and miss one that reuses
// an id. Both happen unnoticed: a template puts the year into its ids, a site
// moves to another domain, a new generator takes over.
//
// [Diff] detects that. It compares the live feed with the next one, and says what
// subscribers will see.
//
// [Run] prevents it. It takes the generator's feed as a draft, matches it against
// a ledger of all that has been published, and gives the feed to serve. An entry
// keeps the id under which it was first published. An edit moves its date, but a
// change of the template does not. An entry that vanishes while older ones remain
// gets a tombstone. [Record] does the same without files.
//
// [DiffSites], [RunSite] and [RecordSite] do this for all the feeds of a site.
//
// The ledger is an Atom document, made for version control. Every later version
// of this package will read it.
package publish
