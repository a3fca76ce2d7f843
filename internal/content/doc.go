// Package content defines what an entry says, for matching, copies, search,
// differences, publishing and display:
//
//   - its text: [Title], [Text], [Displayed], [Searchable]
//   - its pictures and media: [Files], [Embeds], [ReadImage]
//   - a text in the forms that are compared: [Normalize], [Words], [Fold], [Paragraphs]
//   - a link without its noise: [ParseLink], [LinkKey]
//   - how alike two texts are: [Shingles], [EditSimilarity]
//
// The words of HTML are those of [feed.Text.Plain], which the feed writers
// need too and which therefore lives in that package.
//
// The database stores values that are computed from [Text], [Files],
// [Searchable] and [LinkKey]. A change to their results needs a migration that
// computes those values again.
package content
