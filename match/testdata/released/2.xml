<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>Harbour</title><link>https://harbour.example/</link>
<item><guid isPermaLink="false">bells</guid><title>The bells are back</title><link>https://harbour.example/bells</link><pubDate>Sun, 02 Mar 2025 10:20:30 GMT</pubDate><description>Masons replaced forty cracked stones.</description></item>
</channel></rss>
