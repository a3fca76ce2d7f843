<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:atom="http://www.w3.org/2005/Atom">
<channel>
<title>Tide Radio</title>
<link>https://example.org/</link>
<description>High and low</description>
<language>en</language>
<atom:link rel="self" href="https://example.org/podcast.xml"/>
<itunes:author>The harbour office</itunes:author>
<itunes:category text="Science"><itunes:category text="Nature"/></itunes:category>
<itunes:explicit>false</itunes:explicit>
<itunes:image href="https://example.org/cover.png"/>
<podcast:guid>5d1f0c2e-7b0a-5c44-9a57-1f6f3a9e0b11</podcast:guid>
<podcast:locked>yes</podcast:locked>
<item>
<title>Spring tide</title>
<guid isPermaLink="false">spring</guid>
<pubDate>Fri, 17 May 2024 09:30:00 +0000</pubDate>
<description>To the steps</description>
<enclosure url="https://example.org/spring.mp3?from=feed" length="1200" type="audio/mpeg"/>
<itunes:duration>61</itunes:duration>
<podcast:transcript url="https://example.org/spring.vtt" type="text/vtt"/>
</item>
</channel>
</rss>
