package labelled

import (
	"fmt"
	"time"

	"github.com/idemfeed/idem/feed"
)

// story is the wording of one invented post.
type story struct{ slug, title, text string }

// stories holds unrelated posts in several scripts.
var stories = map[string][]story{
	"en": {
		{"ferry-timetable", "Winter timetable for the island ferry", "From November the first crossing leaves an hour later. Bicycles travel free, but the cafe on board stays shut until spring."},
		{"bell-tower", "Scaffolding comes off the bell tower", "Masons replaced forty cracked stones and regilded the weathercock. Ringers expect to practise again before harvest festival."},
		{"bee-count", "What our bumblebee survey found", "Twelve walkers covered the meadow every fortnight. Carder bees did well, while two rarer species were missing altogether."},
		{"kiln-repair", "Firing the old kiln again", "A new burner and a bag of refractory cement brought it back to life. Glazes came out darker than anybody remembered."},
		{"chess-night", "Chess night needs more boards", "Attendance doubled once we moved upstairs at the inn. Please lend us a set if yours is gathering dust in a cupboard."},
		{"flood-gauge", "A homemade gauge for the brook", "An ultrasonic sensor under the bridge reports depth by radio. It gave the lower cottages half an hour of warning last week."},
		{"apple-press", "Borrow the community apple press", "Bring washed fruit and clean bottles to the barn on Sunday. Three crates usually yield about twenty litres of juice."},
		{"choir-tour", "The choir is back from Estonia", "We sang in a salt cellar, two churches and a railway station. Recordings will follow when somebody finds the memory card."},
	},
	"ja": {
		{"渡し船", "渡し船の冬ダイヤについて", "来月から始発が遅くなります。自転車は無料で載せられますが、船内の売店は春まで休みです。"},
		{"鐘楼", "鐘楼の修理が終わりました", "ひびの入った石を取り替え、屋根の飾りも塗り直しました。秋祭りまでには音を聞けそうです。"},
		{"蜂の調査", "マルハナバチ調査の結果", "隔週で草原を歩いて数えたところ、よく見る種類は増え、珍しい種類は姿を消していました。"},
		{"登り窯", "古い窯に火を入れる", "バーナーを交換して隙間を埋めたら、無事に温度が上がりました。釉薬の色は記憶より濃いめです。"},
		{"将棋の会", "将棋盤を貸してください", "会場を移してから参加者が倍になりました。押し入れで眠っている駒があればお知らせください。"},
		{"水位計", "小川に手作りの水位計", "橋の下の超音波センサーが無線で深さを伝えます。先週の大雨では避難の役に立ちました。"},
		{"搾り機", "りんごの搾り機を使えます", "洗った果物と空き瓶を日曜に納屋へ持ってきてください。木箱ひとつでかなりの量になります。"},
		{"合唱団", "合唱団が帰国しました", "地下の倉庫や教会、駅のホールで歌ってきました。録音は整理ができ次第ここに載せる予定です。"},
	},
	"zh": {
		{"渡轮", "海岛渡轮冬季时刻表", "下月起首班船推迟开出。自行车可以免费上船，船上的小卖部要到春天才恢复营业。"},
		{"钟楼", "钟楼的脚手架拆掉了", "工匠更换了开裂的石块，还给风向标重新贴金。秋收之前就能再次听到钟声。"},
		{"熊蜂", "熊蜂调查有了结果", "志愿者每隔两周走遍整片草地。常见的种类数量增加，稀有的却完全没有出现。"},
		{"老窑", "老窑重新点火", "换上新的燃烧器，再用耐火泥补好缝隙，温度终于升了上去。釉色比大家记得的更深。"},
		{"棋社", "棋社急需更多棋盘", "搬到茶馆楼上以后，来的人多了很多。家里如果有闲置的棋具，欢迎借给我们使用。"},
		{"水位", "给小溪装个自制水位计", "桥下的超声波探头通过无线电报告深度。上周暴雨时，下游住户提前得到了警告。"},
		{"榨汁", "社区榨汁机开放借用", "请在周日把洗净的苹果和空瓶带到仓库。几箱水果通常就够全家喝上整个冬天。"},
		{"合唱", "合唱团巡演归来", "大家在地窖、教堂和火车站都唱过歌。等找到那张存储卡，录音就会放到网站上。"},
	},
}

// Epoch is when the invented feeds begin.
var Epoch = time.Date(2024, time.May, 1, 0, 0, 0, 0, time.UTC)

// Post returns story n as a well-behaved feed would give it. Story n appears on
// day n, in the morning.
func Post(language string, n int) feed.Entry {
	s := stories[language][n]
	return feed.Entry{
		ID:        fmt.Sprintf("post-%d", 100+n),
		Link:      "https://village.example/news/" + s.slug + "/",
		Title:     feed.Text{Type: feed.PlainText, Value: s.title},
		Summary:   feed.Text{Type: feed.HTML, Value: s.text},
		Published: Epoch.AddDate(0, 0, n).Add(8*time.Hour + time.Duration(7+n*251)*time.Second),
	}
}

// Noon returns the time of a poll on day n.
func Noon(n int) time.Time { return Epoch.AddDate(0, 0, n).Add(12 * time.Hour) }
