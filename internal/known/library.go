package known

import "strings"

// A Library describes a retry library as rows: what each of its functions,
// types, variables and fields does to the settings of a retry.
type Library struct {
	Name  string
	paths []string
	// Defaults are the settings where nothing else is said.
	Defaults []Assign
	// Rows is keyed by a function's, type's or variable's name, with or without
	// its type. A type's row applies to its literals.
	Rows map[string]Row
	// Fields is keyed by a field's name, with its type.
	Fields map[string]Setting
	// Repeats says which failures of a callback get another attempt.
	Repeats Repeat
	// Statuses are those that its HTTP client retries, beside transport errors.
	Statuses Statuses
	// Verdict lists the arguments of its RetryIf function.
	Verdict []Argument
	// adjust applies the library's own reading of its settings.
	adjust func(*Settings)
}

// A Row describes one name of a library.
type Row struct {
	Does Does
	// Op is the position of a callback, counting after the receiver.
	Op int
	// Send describes the request that the function sends.
	Send Send
	Sets []Assign
	// Repeats overrides the library's.
	Repeats Repeat
}

// Does is the part that a name plays.
type Does uint8

// The parts.
const (
	Sets           Does = iota // returns settings: its arguments' and its own
	Builds                     // as Sets, for a client that retries by itself
	Derives                    // as Sets, for a method that leaves its receiver as it was
	WrapsClient                // returns an *http.Client whose transport has the settings
	Runs                       // retries a callback
	Requests                   // sends a request, with retries
	NewsRequest                // makes a request, as http.NewRequest does
	KeepsRequest               // converts a request
	GivesDelay                 // returns the next delay
	GivesJitter                // returns a random duration
	Pauses                     // waits for the next delay
	Sleeps                     // waits for its argument
	Continues                  // reports whether to try again
	MarksPermanent             // wraps an error so that it is not retried
	MarksRetryable             // wraps an error so that it is
	GivesStatus                // returns the status of its receiver
)

// Repeat says which failures a library retries.
type Repeat uint8

// The ways of choosing.
const (
	AllButPermanent Repeat = iota + 1
	OnlyRetryable
	WhileNotDone // a callback's (false, nil); an error leaves
	OnlyConflicts
	OnlyChosen // those that RetryIf or Codes choose
)

// An Argument is something that a library passes to a function of the user's.
type Argument uint8

// The arguments.
const (
	ErrorArgument Argument = iota
	ResponseArgument
	OtherArgument
)

// A Setting is one knob of a retry.
type Setting uint8

// The settings.
const (
	Attempts Setting = iota // in all; 0 is no limit
	Retries                 // after the first; negative is no limit
	Elapsed                 // the time allowed in all; 0 is no limit
	Delay
	MaxDelay
	Jitter    // 0 is none
	MaxJitter // 0 cancels Jitter
	DelayFunc
	RetryIf
	Codes
	Context
	Nested   // holds further settings
	Narrowed // not 0 if some errors are not retried
	Statused // not 0 if every error status is retried
	Safe     // not 0 if only requests that are safe to repeat are retried

	SettingCount
)

// An Assign gives a setting a constant, or the argument at a position.
type Assign struct {
	Setting Setting
	Arg     int // -1 for a constant
	Value   float64
}

func set(s Setting, value float64) Assign { return Assign{s, -1, value} }
func from(s Setting, arg int) Assign      { return Assign{s, arg, 0} }

func sets(assigns ...Assign) Row            { return Row{Sets: assigns} }
func does(what Does, assigns ...Assign) Row { return Row{Does: what, Sets: assigns} }
func retries(op int, assigns ...Assign) Row { return Row{Does: Runs, Op: op, Sets: assigns} }
func requests(method string, url, body int) Row {
	return Row{Does: Requests, Send: Send{Method: method, URL: url, Body: body}}
}

// Settings are the values of a retry's knobs.
type Settings [SettingCount]Amount

// An Amount is the value of a setting.
type Amount struct {
	Set      bool
	Constant bool
	Value    float64
}

func constant(value float64) Amount { return Amount{true, true, value} }

// Is reports whether the amount is certainly the given one. Unset is zero.
func (a Amount) Is(value float64) bool { return (a.Constant || !a.Set) && a.Value == value }

// Adjust applies the library's own reading of its settings.
func (l *Library) Adjust(s *Settings) {
	if l.adjust != nil {
		l.adjust(s)
	}
}

var librariesByPath = func() map[string]*Library {
	byPath := map[string]*Library{}
	for _, library := range libraries {
		for _, path := range library.paths {
			byPath[path] = library
		}
	}
	return byPath
}()

// LibraryOf returns the retry library that a package belongs to, or nil.
func LibraryOf(pkg string) *Library { return librariesByPath[pkg] }

// RowOf describes a function, type or variable of the library.
func (l *Library) RowOf(name Symbol) (Row, bool) {
	for _, key := range []string{name.Short(), name.Name, "*." + name.Base()} {
		if row, ok := l.Rows[key]; ok && (!strings.HasPrefix(key, "*.") || name.Owner() != "") {
			return row, true
		}
	}
	return Row{}, false
}

// SettingOfField returns the setting that a library's struct field holds.
func SettingOfField(field Symbol) (Setting, bool) {
	if library := LibraryOf(field.Pkg); library != nil {
		setting, ok := library.Fields[field.Name]
		return setting, ok
	}
	return 0, false
}

func (l *Library) effects(fn Symbol) Effects {
	row, ok := l.RowOf(fn)
	if !ok {
		return 0
	}
	switch row.Does {
	case Runs:
		return Configures | Repeats | Waits | Callback
	case Requests:
		return Configures | Repeats | Remote | Sends
	case Builds:
		return Configures | Repeats
	case Pauses, Sleeps:
		return Waits
	case GivesJitter:
		return Random
	}
	return Configures
}
