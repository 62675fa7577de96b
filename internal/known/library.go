package known

import "strings"

// A Library describes a retry library as rows: what each of its functions,
// types, variables and fields does to the settings of a retry.
type Library struct {
	Name  string
	paths []string
	// Defaults are the settings where nothing else is said.
	Defaults []Assign
	// Rows is keyed by a function's, type's or variable's name: "Client.Do",
	// "retrypolicy.NewBuilder", or "*.Do" for a method of any type. A type's row
	// applies to its literals.
	Rows map[string]Row
	// Fields is keyed by a field's name, with its type.
	Fields map[string]Setting
	// Repeats says which failures of a callback get another attempt.
	Repeats Repeat
	// BuildsRequests is set when its settings are given headers and a body too.
	BuildsRequests bool
	// RespondsToErrors is set when a request that fails still has a response.
	RespondsToErrors bool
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
	// Statuses are those for which a test of a response is true.
	Statuses Statuses
	Sets     []Assign
	// Repeats overrides the library's.
	Repeats Repeat
}

// Does is the part that a name plays.
type Does uint8

// The parts.
const (
	Sets        Does = iota // returns settings: its arguments' and its own
	Builds                  // as Sets, for a client that retries by itself
	Derives                 // as Sets, for a method that leaves its receiver as it was
	Hides                   // lets something that cannot be read set its receiver
	Combines                // returns a delay function that sums its arguments
	WrapsClient             // returns an *http.Client whose transport is its receiver
	AddsHeaders             // adds a map of headers, or a hook that may add any

	Runs         // retries a callback
	Requests     // sends a request, with retries
	NewsRequest  // makes a request, as http.NewRequest does
	KeepsRequest // converts a request

	GivesDelay  // returns the next delay of its receiver, and perhaps whether to stop
	GivesFixed  // returns a delay that is not random
	GivesJitter // returns a random delay
	Steps       // as GivesDelay, and takes one from its receiver's Attempts
	Ticks       // returns a ticker that closes when its policy ends
	Pauses      // waits for the next delay
	Sleeps      // waits for its argument
	Continues   // reports whether to try again

	MarksPermanent // wraps an error so that it is not retried
	MarksRetryable // wraps an error so that it is
	LacksMark      // reports that an error is not marked permanent
	Fails          // returns an error that is retried
	GivesStatus    // returns the status of its receiver
	TestsStatus    // reports whether its receiver has one of the row's statuses
	Judges         // reports whether there is an error or one of the row's statuses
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

// A Setting is one knob of a retry.
type Setting uint8

// The settings.
const (
	Attempts Setting = iota // in all; 0 is no limit
	Retries                 // after the first; negative is no limit
	Elapsed                 // the time allowed in all; 0 is no limit
	Delay
	Growth    // what each delay is multiplied by; 0 is as 1
	MaxDelay  // 0 is no ceiling
	Jitter    // 0 is none
	MaxJitter // the size of a random term that is added to the delay
	DelayFunc
	RetryIf  // a predicate, or a list of which one must hold; a number is a Statuses
	Codes    // a list of gRPC codes or HTTP statuses; a number is a set of gRPC codes
	Retried  // the Statuses that are retried beside errors
	Unmarked // not 0 if the mark of a permanent error is ignored
	Narrowed // set if errors are chosen in a way that cannot be followed
	Hook     // a function that is called before each wait
	Context
	Nested // holds further settings, or the request to send

	SettingCount
)

// An Assign gives a setting a constant, or the argument at a position.
type Assign struct {
	Setting Setting
	Arg     int // -1 for a constant
	// Value is the constant, or what is added to the argument.
	Value float64
	// Appends is set when the setting is a list, which gets one more element.
	Appends bool
}

func set(s Setting, value float64) Assign { return Assign{Setting: s, Arg: -1, Value: value} }
func from(s Setting, arg int) Assign      { return Assign{Setting: s, Arg: arg} }

func appended(a Assign) Assign {
	a.Appends = true
	return a
}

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

// RowOf describes a function, type or variable of any library.
func RowOf(name Symbol) (Row, bool) {
	if library := LibraryOf(name.Pkg); library != nil {
		return library.RowOf(name)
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

// FieldsOf returns the fields that hold a setting, in any major version.
func (l *Library) FieldsOf(s Setting) []Symbol {
	var fields []Symbol
	for name, setting := range l.Fields {
		for _, path := range l.paths {
			if setting == s {
				fields = append(fields, Symbol{path, name})
			}
		}
	}
	return fields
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
