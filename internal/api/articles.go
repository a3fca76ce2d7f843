package api

func (c call) fetchArticle(in entryKey) (entry, error) {
	found, err := c.Articles.Fetch(c.ctx, c.library, in.Key)
	if err != nil {
		return entry{}, err
	}
	return c.getEntry(entryKey{Key: found.Key})
}
