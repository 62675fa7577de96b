package known

import (
	"maps"
	"time"
)

const (
	millisecond = float64(time.Millisecond)
	second      = float64(time.Second)
	minute      = float64(time.Minute)
)

var libraries = []*Library{
	cenkalti4, cenkalti5, avast3, avast4, sethvargo, retryablehttp, resty,
	kubernetesRetry, jpillora, dskit, gax, failsafe, grpcRetry,
}

func merged(a, b map[string]Row) map[string]Row {
	rows := maps.Clone(a)
	maps.Copy(rows, b)
	return rows
}

var cenkaltiRows = map[string]Row{
	"ExponentialBackOff": sets(set(Delay, 1), set(Jitter, 0)),
	"NewConstantBackOff": sets(from(Delay, 0), set(Jitter, 0)),
	"ConstantBackOff":    sets(set(Delay, 0), set(Jitter, 0)),
	"ZeroBackOff":        sets(set(Delay, 0)),
	"StopBackOff":        sets(set(Attempts, 1)),
	"WithMaxElapsedTime": sets(from(Elapsed, 0)),
	"*.NextBackOff":      does(GivesDelay),
	"NewTicker":          does(GivesDelay),
	"Permanent":          does(MarksPermanent),
}

var cenkaltiFields = map[string]Setting{
	"ExponentialBackOff.RandomizationFactor": Jitter,
	"ExponentialBackOff.MaxElapsedTime":      Elapsed,
	"ExponentialBackOff.InitialInterval":     Delay,
	"ConstantBackOff.Interval":               Delay,
}

var cenkalti4 = &Library{
	Name:  "cenkalti/backoff",
	paths: []string{"github.com/cenkalti/backoff", "github.com/cenkalti/backoff/v3", "github.com/cenkalti/backoff/v4"},
	Rows: merged(cenkaltiRows, map[string]Row{
		"Retry": retries(0), "RetryWithData": retries(0), "RetryNotify": retries(0), "RetryNotifyWithData": retries(0),
		"RetryNotifyWithTimer": retries(0), "RetryNotifyWithTimerAndData": retries(0),
		"NewExponentialBackOff":   sets(set(Delay, 500*millisecond), set(Jitter, 0.5), set(Elapsed, 15*minute)),
		"WithRandomizationFactor": sets(from(Jitter, 0)),
		"WithInitialInterval":     sets(from(Delay, 0)),
		"WithMaxRetries":          sets(from(Retries, 1)),
		"WithContext":             sets(from(Context, 1)),
	}),
	Fields:  cenkaltiFields,
	Repeats: AllButPermanent,
}

var cenkalti5 = &Library{
	Name:     "cenkalti/backoff",
	paths:    []string{"github.com/cenkalti/backoff/v5", "github.com/cenkalti/backoff/v6", "github.com/cenkalti/backoff/v7"},
	Defaults: []Assign{set(Delay, 500*millisecond), set(Jitter, 0.5), set(Elapsed, 15*minute)},
	Rows: merged(cenkaltiRows, map[string]Row{
		"Retry":                 retries(1, from(Context, 0)),
		"NewExponentialBackOff": sets(set(Delay, 500*millisecond), set(Jitter, 0.5)),
		"WithMaxTries":          sets(from(Attempts, 0)),
	}),
	Fields:  cenkaltiFields,
	Repeats: AllButPermanent,
}

var (
	avastDefaults = []Assign{set(Attempts, 10), set(Delay, 100*millisecond), set(Jitter, 1)}
	avastRows     = map[string]Row{
		"Do": retries(0), "DoWithData": retries(0), "*.Do": retries(0),
		"Attempts":       sets(from(Attempts, 0)),
		"UntilSucceeded": sets(set(Attempts, 0)),
		"Delay":          sets(from(Delay, 0)),
		"MaxDelay":       sets(from(MaxDelay, 0)),
		"MaxJitter":      sets(from(MaxJitter, 0)),
		"DelayType":      sets(from(DelayFunc, 0)),
		"RetryIf":        sets(from(RetryIf, 0)),
		"Context":        sets(from(Context, 0)),
		"Unrecoverable":  does(MarksPermanent),

		"AttemptsForError":       sets(set(Narrowed, 1)),
		"BackOffDelay":           does(GivesDelay, set(Jitter, 0)),
		"FixedDelay":             does(GivesDelay, set(Jitter, 0)),
		"RandomDelay":            does(GivesJitter),
		"FullJitterBackoffDelay": does(GivesJitter),
	}
)

var avast3 = &Library{
	Name:     "avast/retry-go",
	paths:    []string{"github.com/avast/retry-go", "github.com/avast/retry-go/v3"},
	Defaults: avastDefaults,
	Rows:     avastRows,
	Repeats:  AllButPermanent,
	Verdict:  []Argument{ErrorArgument},
	adjust: func(s *Settings) {
		if s[Attempts].Is(0) { // it makes no call at all
			s[Attempts] = constant(1)
		}
	},
}

var avast4 = &Library{
	Name:     "avast/retry-go",
	paths:    []string{"github.com/avast/retry-go/v4", "github.com/avast/retry-go/v5"},
	Defaults: avastDefaults,
	Rows:     avastRows,
	Repeats:  AllButPermanent,
	Verdict:  []Argument{ErrorArgument},
}

var sethvargo = &Library{
	Name:  "sethvargo/go-retry",
	paths: []string{"github.com/sethvargo/go-retry"},
	Rows: map[string]Row{
		"Do": retries(2, from(Context, 0)), "DoValue": retries(2, from(Context, 0)),
		"Constant":    retries(2, from(Context, 0), from(Delay, 1)),
		"Exponential": retries(2, from(Context, 0), from(Delay, 1)),
		"Fibonacci":   retries(2, from(Context, 0), from(Delay, 1)),

		"NewConstant": sets(from(Delay, 0)), "NewExponential": sets(from(Delay, 0)), "NewFibonacci": sets(from(Delay, 0)),
		"WithMaxRetries":    sets(from(Retries, 0)),
		"WithMaxDuration":   sets(from(Elapsed, 0)),
		"WithJitter":        sets(from(Jitter, 0)),
		"WithJitterPercent": sets(from(Jitter, 0)),
		"WithFullJitter":    sets(set(Jitter, 1)),
		"RetryableError":    does(MarksRetryable),
		"*.Next":            does(GivesDelay),
	},
	Repeats: OnlyRetryable,
}

var retryableStatuses = StatusesWhere(func(code int) bool { return code == 429 || code >= 500 && code != 501 })

var retryablehttp = &Library{
	Name:     "go-retryablehttp",
	paths:    []string{"github.com/hashicorp/go-retryablehttp"},
	Defaults: []Assign{set(Retries, 4), set(Delay, second), set(MaxDelay, 30*second)},
	Rows: map[string]Row{
		"NewClient":    does(Builds, set(Retries, 4), set(Delay, second), set(MaxDelay, 30*second)),
		"Client":       sets(set(Retries, 0)),
		"RoundTripper": sets(),

		"Client.StandardClient": does(WrapsClient),
		"NewRequest":            does(NewsRequest),
		"NewRequestWithContext": does(NewsRequest),
		"FromRequest":           does(KeepsRequest),
		"Request.WithContext":   does(KeepsRequest),

		"Client.Do": requests("", -1, -1),
		"Get":       requests("GET", 0, -1), "Client.Get": requests("GET", 0, -1),
		"Head": requests("HEAD", 0, -1), "Client.Head": requests("HEAD", 0, -1),
		"Post": requests("POST", 0, 2), "Client.Post": requests("POST", 0, 2),
		"PostForm": requests("POST", 0, 1), "Client.PostForm": requests("POST", 0, 1),

		"DefaultBackoff":               does(GivesDelay, set(Jitter, 0)),
		"LinearJitterBackoff":          does(GivesJitter),
		"RateLimitLinearJitterBackoff": does(GivesJitter),
	},
	Fields: map[string]Setting{
		"Client.RetryMax": Retries, "Client.RetryWaitMin": Delay, "Client.RetryWaitMax": MaxDelay,
		"Client.Backoff": DelayFunc, "Client.CheckRetry": RetryIf, "RoundTripper.Client": Nested,
	},
	Statuses: retryableStatuses,
	Verdict:  []Argument{OtherArgument, ResponseArgument, ErrorArgument},
	adjust: func(s *Settings) {
		noSentinel(s)
		noJitterWithoutRoom(s)
	},
}

// noSentinel is for libraries in which no count means "for ever".
func noSentinel(s *Settings) {
	if s[Retries].Constant && s[Retries].Value < 0 {
		s[Retries] = constant(0)
	}
}

// noJitterWithoutRoom is for libraries that draw between two bounds.
func noJitterWithoutRoom(s *Settings) {
	low, high := s[Delay], s[MaxDelay]
	if (low.Constant && high.Constant || !high.Set) && high.Value <= low.Value {
		s[Jitter] = constant(0)
	}
}

var resty = &Library{
	Name:     "resty",
	paths:    []string{"github.com/go-resty/resty/v2"},
	Defaults: []Assign{set(Retries, 0), set(Delay, 100*millisecond), set(MaxDelay, 2*second), set(Jitter, 1)},
	Rows: map[string]Row{
		"New": does(Builds), "NewWithClient": does(Builds),
		"Client.R": does(Derives), "Client.NewRequest": does(Derives),
		"Client.SetRetryCount":               sets(from(Retries, 0)),
		"Client.SetRetryWaitTime":            sets(from(Delay, 0)),
		"Client.SetRetryMaxWaitTime":         sets(from(MaxDelay, 0)),
		"Client.AddRetryAfterErrorCondition": sets(set(Statused, 1)),
		"*.AddRetryCondition":                sets(from(RetryIf, 0)),
		"Request.SetContext":                 sets(from(Context, 0)),
		"Response.StatusCode":                does(GivesStatus),

		"Request.Get": requests("GET", 0, -1), "Request.Head": requests("HEAD", 0, -1), "Request.Put": requests("PUT", 0, -1),
		"Request.Post": requests("POST", 0, -1), "Request.Patch": requests("PATCH", 0, -1),
		"Request.Delete": requests("DELETE", 0, -1), "Request.Options": requests("OPTIONS", 0, -1),
		"Request.Execute": requests("", 1, -1),

		"Backoff": retries(0, set(Retries, 3)), "Retries": sets(from(Retries, 0)), "WaitTime": sets(from(Delay, 0)),
		"MaxWaitTime": sets(from(MaxDelay, 0)), "RetryConditions": sets(set(Narrowed, 1)),
	},
	Fields:  map[string]Setting{"Client.RetryCount": Retries, "Client.RetryWaitTime": Delay, "Client.RetryMaxWaitTime": MaxDelay},
	Repeats: AllButPermanent,
	Verdict: []Argument{ResponseArgument, ErrorArgument},
	adjust: func(s *Settings) {
		noSentinel(s)
		noJitterWithoutRoom(s)
	},
}

func polls(op int, assigns ...Assign) Row {
	return Row{Does: Runs, Op: op, Sets: assigns, Repeats: WhileNotDone}
}

var kubernetesRetry = &Library{
	Name:  "k8s.io retry",
	paths: []string{"k8s.io/client-go/util/retry", "k8s.io/apimachinery/pkg/util/wait"},
	Rows: map[string]Row{
		"RetryOnConflict": {Does: Runs, Op: 1, Repeats: OnlyConflicts},
		"OnError":         {Does: Runs, Op: 2, Repeats: OnlyChosen, Sets: []Assign{from(RetryIf, 1)}},
		"DefaultRetry":    sets(set(Attempts, 5), set(Delay, 10*millisecond), set(Jitter, 0.1)),
		"DefaultBackoff":  sets(set(Attempts, 4), set(Delay, 10*millisecond), set(Jitter, 0.1)),
		// With no steps it makes no call, which is one attempt too few to repeat.
		"Backoff":      sets(set(Attempts, 1), set(Delay, 0), set(Jitter, 0)),
		"Backoff.Step": does(GivesDelay),
		"Jitter":       does(GivesJitter),

		"ExponentialBackoff":            polls(1),
		"ExponentialBackoffWithContext": polls(2, from(Context, 0)),
		"PollUntilContextCancel":        polls(3, from(Context, 0), from(Delay, 1)),
		"PollUntilContextTimeout":       polls(4, from(Context, 0), from(Delay, 1), set(Elapsed, 1)),
		"Poll":                          polls(2, from(Delay, 0), from(Elapsed, 1)),
		"PollImmediate":                 polls(2, from(Delay, 0), from(Elapsed, 1)),
		"PollWithContext":               polls(3, from(Context, 0), from(Delay, 1), from(Elapsed, 2)),
		"PollImmediateWithContext":      polls(3, from(Context, 0), from(Delay, 1), from(Elapsed, 2)),
		"PollInfinite":                  polls(1, from(Delay, 0)),
		"PollImmediateInfinite":         polls(1, from(Delay, 0)),
		"PollUntil":                     polls(1, from(Delay, 0), from(Context, 2)),
		"PollImmediateUntil":            polls(1, from(Delay, 0), from(Context, 2)),
	},
	Fields:  map[string]Setting{"Backoff.Steps": Attempts, "Backoff.Duration": Delay, "Backoff.Jitter": Jitter},
	Verdict: []Argument{ErrorArgument},
}

var jpillora = &Library{
	Name:  "jpillora/backoff",
	paths: []string{"github.com/jpillora/backoff"},
	Rows: map[string]Row{
		"Backoff":          sets(set(Delay, 100*millisecond), set(Jitter, 0)),
		"Backoff.Duration": does(GivesDelay), "Backoff.ForAttempt": does(GivesDelay),
	},
	Fields: map[string]Setting{"Backoff.Jitter": Jitter},
}

var dskit = &Library{
	Name:     "dskit/backoff",
	paths:    []string{"github.com/grafana/dskit/backoff"},
	Defaults: []Assign{set(Jitter, 1)},
	Rows: map[string]Row{
		"Config":            sets(set(Attempts, 0), set(Delay, 0)),
		"New":               sets(from(Context, 0)),
		"Backoff.Ongoing":   does(Continues),
		"Backoff.Wait":      does(Pauses),
		"Backoff.NextDelay": does(GivesDelay),
	},
	Fields: map[string]Setting{"Config.MaxRetries": Attempts, "Config.MinBackoff": Delay, "Config.MaxBackoff": MaxDelay},
	adjust: noJitterWithoutRoom,
}

var gax = &Library{
	Name:     "gax",
	paths:    []string{"github.com/googleapis/gax-go/v2"},
	Defaults: []Assign{set(Attempts, 1), set(Delay, second), set(Jitter, 1)},
	Rows: map[string]Row{
		"Invoke":        retries(1, from(Context, 0)),
		"WithRetry":     sets(set(Attempts, 0), from(Nested, 0)),
		"WithTimeout":   sets(from(Elapsed, 0)),
		"OnCodes":       sets(from(Codes, 0)),
		"OnHTTPCodes":   sets(from(Codes, 1)),
		"OnErrorFunc":   sets(from(RetryIf, 1)),
		"Backoff":       sets(),
		"Backoff.Pause": does(GivesJitter),
		"Sleep":         does(Sleeps),
	},
	Repeats: OnlyChosen,
	Verdict: []Argument{ErrorArgument},
}

var narrows = sets(set(Narrowed, 1))

var failsafe = &Library{
	Name: "failsafe-go",
	paths: []string{
		"github.com/failsafe-go/failsafe-go", "github.com/failsafe-go/failsafe-go/retrypolicy",
		"github.com/failsafe-go/failsafe-go/failsafehttp", "github.com/failsafe-go/failsafe-go/failsafegrpc",
	},
	Defaults: []Assign{set(Retries, 0)},
	Rows: map[string]Row{
		"retrypolicy.NewBuilder":             sets(set(Retries, 2)),
		"retrypolicy.NewWithDefaults":        sets(set(Retries, 2)),
		"failsafehttp.NewRetryPolicyBuilder": sets(set(Retries, 2)),
		"failsafegrpc.NewRetryPolicyBuilder": sets(set(Retries, 2), set(Narrowed, 1)),

		"failsafehttp.NewRoundTripper":           does(Builds),
		"failsafegrpc.NewUnaryClientInterceptor": does(Builds),
		"failsafehttp.NewRequest":                sets(from(Nested, 0)),
		"Request.Do":                             requests("", -1, -1),

		"*.WithMaxRetries":   sets(from(Retries, 0)),
		"*.WithMaxAttempts":  sets(from(Attempts, 0)),
		"*.WithMaxDuration":  sets(from(Elapsed, 0)),
		"*.WithDelay":        sets(from(Delay, 0)),
		"*.WithBackoff":      sets(from(Delay, 0)),
		"*.WithRandomDelay":  sets(from(Delay, 0), set(Jitter, 1)),
		"*.WithJitter":       sets(from(Jitter, 0)),
		"*.WithJitterFactor": sets(from(Jitter, 0)),
		"*.WithDelayFunc":    sets(from(DelayFunc, 0)),
		"*.WithContext":      does(Derives, from(Context, 0)),

		"*.WithBackoffFactor": sets(from(Delay, 0)),
		"*.AbortOnErrors":     narrows, "*.AbortOnErrorTypes": narrows, "*.AbortIf": narrows, "*.AbortOnResult": narrows,
		"*.HandleErrors": narrows, "*.HandleErrorTypes": narrows, "*.HandleIf": narrows, "*.HandleResult": narrows,

		"*.Run": retries(0), "*.Get": retries(0), "*.RunWithExecution": retries(0), "*.GetWithExecution": retries(0),
		"*.RunAsync": retries(0), "*.GetAsync": retries(0),
		"*.RunAsyncWithExecution": retries(0), "*.GetAsyncWithExecution": retries(0),
	},
	Repeats:  AllButPermanent,
	Statuses: retryableStatuses,
	adjust: func(s *Settings) {
		if s[Attempts].Set {
			s[Retries] = Amount{}
		}
		if s[Attempts].Is(-1) {
			s[Attempts] = constant(0)
		}
	},
}

var grpcRetry = &Library{
	Name: "the gRPC retry interceptor",
	paths: []string{
		"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry", "github.com/grpc-ecosystem/go-grpc-middleware/retry",
	},
	Defaults: []Assign{set(Attempts, 1), set(Delay, 50*millisecond), set(Jitter, 0.1)},
	Rows: map[string]Row{
		"UnaryClientInterceptor": does(Builds), "StreamClientInterceptor": does(Builds),
		"WithMax":       sets(from(Attempts, 0)),
		"WithCodes":     sets(from(Codes, 0)),
		"WithRetriable": sets(from(RetryIf, 0)),
		"WithBackoff":   sets(from(DelayFunc, 0)),

		"BackoffLinear":                       sets(from(Delay, 0), set(Jitter, 0)),
		"BackoffExponential":                  sets(from(Delay, 0), set(Jitter, 0)),
		"BackoffLinearWithJitter":             sets(from(Delay, 0), from(Jitter, 1)),
		"BackoffExponentialWithJitter":        sets(from(Delay, 0), from(Jitter, 1)),
		"BackoffExponentialWithJitterBounded": sets(from(Delay, 0), from(Jitter, 1)),
	},
	Repeats: OnlyChosen,
	Verdict: []Argument{ErrorArgument},
	adjust: func(s *Settings) {
		if s[Attempts].Is(0) {
			s[Attempts] = constant(1)
		}
	},
}
