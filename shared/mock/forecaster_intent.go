package mock

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// intent is what a user's message asks for.
type intent struct {
	weatherPart string // the clauses about the weather
	cities      []string
	refersBack  bool // "there", or "and tomorrow?"
	alertPart   string
	alertCities []string
	doubt       bool
	name        string // the name that they give
	ownName     bool   // they ask for it
	ownPlace    bool
	pastCities  bool
}

var (
	weatherWords = regexp.MustCompile(`(?i)\b(weather|forecasts?|temperatures?|sun(ny|shine)?|rain(y|ing)?|snow(y|ing)?|wind(y)?|` +
		`cloud(s|y)|fog(gy)?|storm(s|y)?|humid(ity)?|chilly|freezing|umbrella|outside|wetter)\b|天気|天气|météo|` +
		`\b(is|it|it's|how|be)\b.*\b(hot|cold|warm)(er)?\b`)
	followUp   = regexp.MustCompile(`(?i)^(?:(?:and|now|ok|okay|then),? )*(?:and|now|in|(?:what|how) about)\b`)
	alertWords = regexp.MustCompile(`(?i)\b(send|issue|raise|put out|broadcast)\b.*\b(alert|warning)s?\b|^(a )?storm (alert|warning)s?\b|^(please )?(alert|warn)\b`)
	negation   = regexp.MustCompile(`(?i)\b(don't|do not|never|did you|have you)\b`)
	doubtWords = regexp.MustCompile(`(?i)\b(you (really |quite )?(sure|certain)|check (it |that )?again|double.check|don't believe|is that (right|true))\b|^(really|sure|seriously)\W*$`)
	backWords  = regexp.MustCompile(`(?i)\b(weather|like|it|sunny|raining|hot|cold|warm) there\b|\bthat (city|place)\b`)
	laterWords = regexp.MustCompile(`(?i)\b(tomorrow|tonight|later|weekend|next week)\b`)
	hereWords  = regexp.MustCompile(`(?i)\bhere\b`)
	ownName    = regexp.MustCompile(`(?i)\b(what('s| is| was)?|know|remember|recall|say|tell me) my name\b|\bwho am i\b|\bwhat am i called\b|^my name\?`)
	ownPlace   = regexp.MustCompile(`(?i)\bwhere am i\b|\bwhere i am\b|\bmy location\b`)
	pastCities = regexp.MustCompile(`(?i)\b(which|what) (city|cities|places?)\b.*\b(i|we)\b`)
	greeting   = regexp.MustCompile(`(?i)^\W*(hi|hello|hey|good (morning|afternoon|evening))( there| again| world)?\W*(how are you\W*)?$`)
	abilities  = regexp.MustCompile(`(?i)\bwhat (else )?(can|could|do) (you|u|i) (do|ask|say|try|help|know)\b|\bhow (can|could|do) you (help|work)\b|\b(who|what) are you\W*$|` +
		`\bwhat (you can do|are you (able|capable|good|for))\b|\b(your|what|which) (tools|abilities|capabilities|skills)\b|^\W*((please|can you) )?help( me)?\W*$`)
	thanks      = regexp.MustCompile(`(?i)^\W*((ok|okay|great)\W+)?(thanks|thank you|cheers)\b[^?]*$`)
	number      = regexp.MustCompile(`-?\d{1,15}(\.\d+)?`)
	nameWord    = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	sentenceEnd = regexp.MustCompile(`\b(?i:st|ste|mt|ft)\. |[.!?;]+(?:\s+|$)|[。！？\n]`)
	// clauseStart finds a second request within a sentence. Group 1 is its first word.
	clauseStart = regexp.MustCompile(`(?i)(?:,|,? and|,? then|,? but)(?: (?:then|also|please))* ` +
		`((?:send|issue|raise|warn|alert|what|how|tell|check|get|give|look|is|will|do|don't|can|could|should|my name|the weather|the forecast)\b)`)
)

func readIntent(text string) intent {
	in := intent{name: findName(text)}
	var weather, alerts []string
	for _, clause := range clauses(text) {
		switch {
		case alertWords.MatchString(clause):
			if !negation.MatchString(clause) {
				alerts, in.alertCities = append(alerts, clause), append(in.alertCities, findCities(clause)...)
			}
		case ownName.MatchString(clause):
			in.ownName = true
		case pastCities.MatchString(clause):
			in.pastCities = true
		default:
			in.doubt = in.doubt || doubtWords.MatchString(clause)
			in.ownPlace = in.ownPlace || ownPlace.MatchString(clause)
			if in.readWeather(clause) {
				weather = append(weather, clause)
			}
		}
	}
	if len(in.cities) == 0 && (len(weather) > 0 || in.doubt) {
		in.cities = findStatedPlace(text)
	}
	in.weatherPart, in.cities = strings.Join(weather, " "), unique(in.cities)
	in.alertPart, in.alertCities = strings.Join(alerts, " "), unique(in.alertCities)
	return in
}

// readWeather reports whether the clause is about the weather, and notes where.
func (in *intent) readWeather(clause string) bool {
	if weatherWords.MatchString(clause) {
		in.cities = append(in.cities, findCities(clause)...)
		in.refersBack = in.refersBack || backWords.MatchString(clause)
		return true
	}
	lead := followUp.FindString(clause)
	if lead == "" {
		return false
	}
	// "And Bergen?" is a follow-up only if the places are all that it says.
	words := splitWords(strings.TrimPrefix(strings.TrimSpace(clause[len(lead):]), "in "))
	cities, used := readList(words, true)
	if len(cities) > 0 && !slices.ContainsFunc(words[used:], func(w word) bool { return !w.common() }) {
		in.cities = append(in.cities, cities...)
		return true
	}
	if len(words) <= 2 && laterWords.MatchString(clause) {
		in.refersBack = true
		return true
	}
	return len(words) == 1 && hereWords.MatchString(clause)
}

func clauses(text string) []string {
	text = strings.ReplaceAll(text, "’", "'")
	var found []string
	add := func(sentence string) {
		start := 0
		for _, at := range clauseStart.FindAllStringSubmatchIndex(sentence, -1) {
			found, start = append(found, strings.TrimSpace(sentence[start:at[0]])), at[2]
		}
		found = append(found, strings.TrimSpace(sentence[start:]))
	}
	start := 0
	for _, at := range sentenceEnd.FindAllStringIndex(text, -1) {
		if abbreviation := isAlphanumeric(text[at[0]]); !abbreviation {
			add(text[start:at[1]])
			start = at[1]
		}
	}
	add(text[start:])
	return slices.DeleteFunc(found, func(clause string) bool { return clause == "" })
}

// bothEnds keeps the parts of a long text where a question is likely to stand.
func bothEnds(text string) string {
	const end = 4 << 10
	if len(text) <= 2*end {
		return text
	}
	return prefix(text, end) + "\n" + text[len(prefix(text, len(text)-end)):]
}

// nameWords splits text, snake_case and CamelCase into lower-case words.
func nameWords(text string) []string {
	words := nameWord.FindAllString(text, -1)
	for i, w := range words {
		words[i] = strings.ToLower(w)
	}
	return words
}

func findNumbers(text string) []float64 {
	var numbers []float64
	for _, digits := range number.FindAllString(text, -1) {
		if n, err := strconv.ParseFloat(digits, 64); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// unique keeps the first of the names that differ only in case.
func unique(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		key := strings.ToLower(name)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// last returns the last item, or a zero value.
func last[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[len(items)-1]
	}
	return item
}
