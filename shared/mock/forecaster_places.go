package mock

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The forecaster has no list of cities. It takes for a place whatever stands
// where a place would, and is not a common word.

const maxPlaceWords = 5

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	commonWords = wordSet(`a an the this that these those it its it's i i'm i'll i'd i've me my mine we us our you your he she they them their
		is are was were be been am will would shall should can could may might do does did don't isn't have has had going go need want
		what what's whats how how's when where which who why if so as not no yes ok okay please thanks thank hi hello hey
		and or but then also too both all each every any some other again just still really very more with without
		in on at to for of from by about over near around during before after vs versus out up compare
		here there outside inside home work town city cities place area general detail short total case fact
		now right today today's tonight tomorrow tomorrow's yesterday later soon next currently current moment present like look looks looking
		morning afternoon evening night noon midnight day days week weeks weekend hour hours one two three four five words
		monday tuesday wednesday thursday friday saturday sunday january february march april june july august september october november december
		spring summer autumn winter celsius fahrenheit degrees json english once sure
		weather forecast forecasts report temperature sun sunny rain raining rainy snow snowing windy cloudy hot cold warm umbrella
		storm storms alert alerts warning send warn tell show give get check read find say saying says because everyone people`)
	// joiningWords may stand inside a name, as in Rio de Janeiro.
	joiningWords  = wordSet(`de del do da dos di du la le les el am an der den im upon on of es sur en y`)
	determiners   = wordSet(`a an the this that my our your`)
	abbreviations = wordSet(`st ste mt ft`)
	// regions follow a city after a comma, and are not a second city.
	regions = wordSet(`france germany italy spain portugal norway sweden denmark finland england scotland wales ireland uk usa
		canada mexico brazil argentina china japan india australia egypt kenya nigeria poland greece switzerland austria
		texas california illinois ohio oregon maine georgia ontario tx ca il wa ma fl ga co dc d.c`)

	// A place in lower case counts only after one of the strong leads.
	strongLeads = wordSet(`in for`)
	weakLeads   = wordSet(`at to of about over near around between`)
	listWords   = wordSet(`and or & vs versus plus`)

	wordPattern = regexp.MustCompile(`[\pL\pN][\pL\pM\pN]*(?:['’.-][\pL\pM\pN]+)*|[^\s\pL\pN"'“”‘’()*_]`)
	eastAsian   = regexp.MustCompile(`([\p{Han}\p{Katakana}ー]+?)(?:今天|明天)?[の的]?(?:天気|天气)`)
	statedPlace = regexp.MustCompile(`(?i)\b(?:(?:i am|i'm|we are|we're|live|staying) in|(?:going|flying|travell?ing|off) to) ([^\n]*)`)
)

// word is a word or a punctuation mark.
type word string

func splitWords(text string) []word {
	var words []word
	for _, w := range wordPattern.FindAllString(text, -1) {
		if w == "." && abbreviations[last(words).lower()] {
			words[len(words)-1] += "."
			continue
		}
		words = append(words, word(w))
	}
	return words
}

func (w word) lower() string { return strings.ToLower(string(w)) }

func (w word) first() rune {
	r, _ := utf8.DecodeRuneInString(string(w))
	return r
}

func (w word) capital() bool { return unicode.IsUpper(w.first()) }

// common is true of whatever cannot be part of a name, punctuation included.
func (w word) common() bool { return !unicode.IsLetter(w.first()) || commonWords[w.lower()] }

func wordAt(words []word, i int) word {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

// findCities returns the places that a clause names.
func findCities(clause string) []string {
	if match := eastAsian.FindStringSubmatch(clause); match != nil && match[1] != "今天" && match[1] != "今日" {
		return []string{match[1]}
	}
	words := splitWords(clause)
	var cities []string
	for i := 0; i < len(words); i++ {
		lead := words[i].lower()
		strong := strongLeads[lead] || i == 0 && (lead == "weather" || lead == "warn" || lead == "alert")
		if strong || weakLeads[lead] {
			found, used := readList(words[i+1:], strong)
			cities, i = append(cities, found...), i+used
		}
	}
	if len(cities) > 0 {
		return cities
	}
	if findName(clause) != "" {
		return nil
	}
	// No preposition, as in "Oslo weather" or "Is Oslo cold?". The first word
	// has a capital anyway, so that proves nothing about it.
	for i := 0; i < len(words); i++ {
		found, used := readList(words[i:], false)
		next := wordAt(words, i+used).lower()
		addressed := wordAt(words, i-1) == "," || next == ","
		if len(found) > 0 && (i > 0 && !addressed || next == "weather" || next == "forecast") {
			return found
		}
		if i > 0 {
			i += used
		}
	}
	return nil
}

// findStatedPlace reads the place from a remark such as "I am in Oslo".
func findStatedPlace(text string) []string {
	match := statedPlace.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	places, _ := readList(splitWords(match[1]), false)
	return places
}

// readList reads "Oslo, Bergen and New York" from the start of words, and
// returns how many words that took.
func readList(words []word, anyCase bool) (places []string, used int) {
	for at := 0; ; {
		place, length := readPlace(words[at:], anyCase)
		if length == 0 {
			return places, used
		}
		if len(places) > 0 && at == used+1 && words[used] == "," && regions[strings.ToLower(place)] && !regions[strings.ToLower(last(places))] {
			places[len(places)-1] += ", " + place
		} else {
			places = append(places, place)
		}
		// Someone who writes "Oslo" would not go on with "bergen".
		anyCase = anyCase && !word(place).capital()
		used = at + length
		at = used
		for wordAt(words, at) == "," || listWords[wordAt(words, at).lower()] {
			at++
		}
		if at == used {
			return places, used
		}
	}
}

func readPlace(words []word, anyCase bool) (place string, length int) {
	var name []string
	start := 0
	if wordAt(words, 0).lower() == "the" && wordAt(words, 1).capital() && !wordAt(words, 1).common() {
		if start = 1; words[0].capital() {
			name = append(name, string(words[0]))
		}
	}
	// "Hot Springs" and "Sun City" begin with a common word.
	first, second := wordAt(words, start), wordAt(words, start+1)
	if anyCase && first.capital() && first.common() && !determiners[first.lower()] && second.capital() && (!second.common() || second == "City") {
		name, start = append(name, string(first)), start+1
	}
	anyCase = anyCase && !first.capital()
	fits := func(i int) bool {
		w := wordAt(words, i)
		return !w.common() && (anyCase || !unicode.IsLower(w.first()))
	}
	for length = start; len(name) < maxPlaceWords; length++ {
		w := wordAt(words, length)
		inside := len(name) > 0 && (joiningWords[string(w)] && fits(length+1) || w.lower() == "city" || w.lower() == "town")
		if !fits(length) && !inside {
			break
		}
		name = append(name, strings.TrimSuffix(string(w), "'s"))
	}
	return strings.Join(name, " "), length
}
