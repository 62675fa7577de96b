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

// The names of the libraries, as messages give them.
const (
	Cenkalti      = "cenkalti/backoff"
	Avast         = "avast/retry-go"
	Sethvargo     = "sethvargo/go-retry"
	Kubernetes    = "k8s.io retry"
	Jpillora      = "jpillora/backoff"
	Dskit         = "dskit/backoff"
	Gax           = "gax"
	Failsafe      = "failsafe-go"
	RetryableHTTP = "go-retryablehttp"
	Resty         = "resty"
	GRPCRetry     = "the gRPC retry interceptor"
)

var libraries = []*Library{
	cenkalti4, cenkalti5, avast3, avast4, sethvargo, kubernetes, jpillora, dskit, gax, failsafe,
	retryablehttp, resty, grpcRetry,
}

func merged(a, b map[string]Row) map[string]Row {
	rows := maps.Clone(a)
	maps.Copy(rows, b)
	return rows
}

var (
	cenkaltiExponential = []Assign{set(Delay, 500*millisecond), set(Growth, 1.5), set(MaxDelay, minute), set(Jitter, 0.5)}
	cenkaltiRows        = map[string]Row{
		"ExponentialBackOff": sets(set(Delay, 0), set(Growth, 0), set(MaxDelay, 1), set(Jitter, 0)),
		"NewConstantBackOff": sets(from(Delay, 0), set(Growth, 1), set(Jitter, 0)),
		"ConstantBackOff":    sets(set(Delay, 0), set(Growth, 1), set(Jitter, 0)),
		"ZeroBackOff":        sets(set(Delay, 0)),
		"StopBackOff":        sets(set(Retries, 0)),
		"WithMaxElapsedTime": sets(from(Elapsed, 0)),
		"*.NextBackOff":      does(GivesDelay),
		"NewTicker":          does(Ticks), "NewTickerWithTimer": does(Ticks),
		"Permanent": does(MarksPermanent), "PermanentError": does(MarksPermanent),
	}
	cenkaltiFields = map[string]Setting{
		"ExponentialBackOff.RandomizationFactor": Jitter,
		"ExponentialBackOff.MaxElapsedTime":      Elapsed,
		"ExponentialBackOff.InitialInterval":     Delay,
		"ExponentialBackOff.Multiplier":          Growth,
		"ConstantBackOff.Interval":               Delay,
	}
)

var notifies = retries(0, from(Hook, 2))

var cenkalti4 = &Library{
	Name:  Cenkalti,
	paths: []string{"github.com/cenkalti/backoff", "github.com/cenkalti/backoff/v3", "github.com/cenkalti/backoff/v4"},
	Rows: merged(cenkaltiRows, map[string]Row{
		"Retry": retries(0), "RetryWithData": retries(0),
		"RetryNotify": notifies, "RetryNotifyWithData": notifies, "RetryNotifyWithTimer": notifies, "RetryNotifyWithTimerAndData": notifies,
		"NewExponentialBackOff":   sets(append(cenkaltiExponential, set(Elapsed, 15*minute))...),
		"WithRandomizationFactor": sets(from(Jitter, 0)),
		"WithInitialInterval":     sets(from(Delay, 0)),
		"WithMultiplier":          sets(from(Growth, 0)),
		"WithMaxRetries":          sets(from(Retries, 1)),
		"WithContext":             sets(from(Context, 1)),
	}),
	Fields:  cenkaltiFields,
	Repeats: AllButPermanent,
}

var cenkalti5 = &Library{
	Name:     Cenkalti,
	paths:    []string{"github.com/cenkalti/backoff/v5", "github.com/cenkalti/backoff/v6", "github.com/cenkalti/backoff/v7"},
	Defaults: append(cenkaltiExponential, set(Elapsed, 15*minute)),
	Rows: merged(cenkaltiRows, map[string]Row{
		"Retry":                 retries(1, from(Context, 0)),
		"NewExponentialBackOff": sets(cenkaltiExponential...),
		"WithMaxTries":          sets(from(Attempts, 0)),
		"WithNotify":            sets(from(Hook, 0)),
		"RetryAfter":            does(Fails),
	}),
	Fields:  cenkaltiFields,
	Repeats: AllButPermanent,
}

var (
	avastDefaults = []Assign{
		set(Attempts, 10), set(Delay, 100*millisecond), set(Growth, 2), set(Jitter, 1), set(MaxJitter, 100*millisecond),
	}
	avastRows = map[string]Row{
		"Do": retries(0), "DoWithData": retries(0), "*.Do": retries(0),
		"Attempts":         sets(from(Attempts, 0)),
		"UntilSucceeded":   sets(set(Attempts, 0)),
		"AttemptsForError": sets(from(Narrowed, 1)),
		"Delay":            sets(from(Delay, 0)),
		"MaxDelay":         sets(from(MaxDelay, 0)),
		"MaxJitter":        sets(from(MaxJitter, 0)),
		"DelayType":        sets(from(DelayFunc, 0)),
		"RetryIf":          sets(from(RetryIf, 0)),
		"OnRetry":          sets(from(Hook, 0)),
		"Context":          sets(from(Context, 0)),
		"WithThrottle":     sets(from(Narrowed, 0)), "WithFixedTokenBucketThrottle": sets(from(Narrowed, 0)),

		"Unrecoverable": does(MarksPermanent), "IsRecoverable": does(LacksMark),

		"CombineDelay":           does(Combines),
		"BackOffDelay":           does(GivesFixed, set(Growth, 2)),
		"FixedDelay":             does(GivesFixed, set(Growth, 1)),
		"RandomDelay":            does(GivesJitter, set(Growth, 1)),
		"FullJitterBackoffDelay": does(GivesJitter, set(Growth, 2)),
	}
)

func adjustAvast(s *Settings) {
	if !s[DelayFunc].Set && s[MaxJitter].Is(0) {
		s[Jitter] = constant(0)
	}
	if s[Delay].Is(0) && !s[Jitter].Is(0) { // the random term remains
		s[Delay] = Amount{Set: true}
	}
	if s[RetryIf].Set && !s[Attempts].Is(0) { // it takes the place of IsRecoverable
		s[Unmarked] = s[Attempts]
	}
}

// zeroIsOnce is for libraries in which no attempts means no call, or one.
func zeroIsOnce(s *Settings) {
	if s[Attempts].Is(0) {
		s[Attempts] = constant(1)
	}
}

var avast3 = &Library{
	Name:     Avast,
	paths:    []string{"github.com/avast/retry-go", "github.com/avast/retry-go/v3"},
	Defaults: avastDefaults,
	Rows:     avastRows,
	Repeats:  AllButPermanent,
	adjust: func(s *Settings) {
		zeroIsOnce(s)
		adjustAvast(s)
	},
}

var avast4 = &Library{
	Name:     Avast,
	paths:    []string{"github.com/avast/retry-go/v4", "github.com/avast/retry-go/v5"},
	Defaults: avastDefaults,
	Rows:     avastRows,
	Repeats:  AllButPermanent,
	adjust:   adjustAvast,
}

var sethvargo = &Library{
	Name:  Sethvargo,
	paths: []string{"github.com/sethvargo/go-retry"},
	Rows: map[string]Row{
		"Do": retries(2, from(Context, 0)), "DoValue": retries(2, from(Context, 0)),
		"Constant":    retries(2, from(Context, 0), from(Delay, 1)),
		"Exponential": retries(2, from(Context, 0), from(Delay, 1), set(Growth, 2)),
		"Fibonacci":   retries(2, from(Context, 0), from(Delay, 1), set(Growth, 1.6)),

		"NewConstant":        sets(from(Delay, 0)),
		"NewExponential":     sets(from(Delay, 0), set(Growth, 2)),
		"NewFibonacci":       sets(from(Delay, 0), set(Growth, 1.6)),
		"WithCappedDuration": sets(from(MaxDelay, 0)),
		"WithMaxRetries":     sets(from(Retries, 0)),
		"WithMaxDuration":    sets(from(Elapsed, 0)),
		"WithJitter":         sets(from(Jitter, 0)),
		"WithJitterPercent":  sets(from(Jitter, 0)),
		"WithFullJitter":     sets(set(Jitter, 1)),
		"RetryableError":     does(MarksRetryable),
		"*.Next":             does(GivesDelay),
	},
	Repeats: OnlyRetryable,
}

func polls(op int, assigns ...Assign) Row {
	return Row{Does: Runs, Op: op, Sets: assigns, Repeats: WhileNotDone}
}

var kubernetes = &Library{
	Name:  Kubernetes,
	paths: []string{"k8s.io/client-go/util/retry", "k8s.io/apimachinery/pkg/util/wait"},
	Rows: map[string]Row{
		"RetryOnConflict": {Does: Runs, Op: 1, Repeats: OnlyConflicts},
		"OnError":         {Does: Runs, Op: 2, Repeats: OnlyChosen, Sets: []Assign{from(RetryIf, 1)}},
		"DefaultRetry":    sets(set(Attempts, 5), set(Delay, 10*millisecond), set(Growth, 1), set(Jitter, 0.1)),
		"DefaultBackoff":  sets(set(Attempts, 4), set(Delay, 10*millisecond), set(Growth, 5), set(Jitter, 0.1)),
		// With no steps it makes no call, which is one attempt too few to repeat.
		"Backoff":      sets(set(Attempts, 1), set(Delay, 0), set(Jitter, 0)),
		"Backoff.Step": does(Steps),
		"Jitter":       does(GivesJitter),

		"ExponentialBackoff":               polls(1),
		"ExponentialBackoffWithContext":    polls(2, from(Context, 0)),
		"PollUntilContextCancel":           polls(3, from(Context, 0), from(Delay, 1)),
		"PollUntilContextTimeout":          polls(4, from(Context, 0), from(Delay, 1), set(Elapsed, 1)),
		"Poll":                             polls(2, from(Delay, 0), from(Elapsed, 1)),
		"PollImmediate":                    polls(2, from(Delay, 0), from(Elapsed, 1)),
		"PollWithContext":                  polls(3, from(Context, 0), from(Delay, 1), from(Elapsed, 2)),
		"PollImmediateWithContext":         polls(3, from(Context, 0), from(Delay, 1), from(Elapsed, 2)),
		"PollInfinite":                     polls(1, from(Delay, 0)),
		"PollImmediateInfinite":            polls(1, from(Delay, 0)),
		"PollUntil":                        polls(1, from(Delay, 0), from(Context, 2)),
		"PollImmediateUntil":               polls(1, from(Delay, 0), from(Context, 2)),
		"PollUntilWithContext":             polls(2, from(Context, 0), from(Delay, 1)),
		"PollImmediateUntilWithContext":    polls(2, from(Context, 0), from(Delay, 1)),
		"PollInfiniteWithContext":          polls(2, from(Context, 0), from(Delay, 1)),
		"PollImmediateInfiniteWithContext": polls(2, from(Context, 0), from(Delay, 1)),
	},
	Fields: map[string]Setting{
		"Backoff.Steps": Attempts, "Backoff.Duration": Delay, "Backoff.Factor": Growth, "Backoff.Cap": MaxDelay,
		"Backoff.Jitter": Jitter,
	},
}

var jpillora = &Library{
	Name:  Jpillora,
	paths: []string{"github.com/jpillora/backoff"},
	Rows: map[string]Row{
		// Each zero field stands for a default.
		"Backoff":          sets(set(Delay, 100*millisecond), set(Growth, 2), set(MaxDelay, 10*second), set(Jitter, 0)),
		"Backoff.Copy":     does(Derives),
		"Backoff.Duration": does(GivesDelay), "Backoff.ForAttempt": does(GivesDelay),
	},
	Fields: map[string]Setting{"Backoff.Jitter": Jitter},
}

// noJitterWithoutRoom is for libraries that draw between two bounds.
func noJitterWithoutRoom(s *Settings) {
	low, high := s[Delay], s[MaxDelay]
	if (low.Constant && high.Constant || !high.Set) && high.Value <= low.Value {
		s[Jitter], s[Growth] = constant(0), constant(1)
	}
}

var dskit = &Library{
	Name:     Dskit,
	paths:    []string{"github.com/grafana/dskit/backoff"},
	Defaults: []Assign{set(Growth, 2), set(Jitter, 1)},
	Rows: map[string]Row{
		"Config":                         sets(set(Attempts, 0), set(Delay, 0)),
		"Config.RegisterFlagsWithPrefix": does(Hides),
		"New":                            sets(from(Context, 0)),
		"Backoff.Ongoing":                does(Continues),
		"Backoff.Wait":                   does(Pauses),
		"Backoff.NextDelay":              does(GivesDelay),
	},
	Fields: map[string]Setting{"Config.MaxRetries": Attempts, "Config.MinBackoff": Delay, "Config.MaxBackoff": MaxDelay},
	adjust: noJitterWithoutRoom,
}

var gax = &Library{
	Name:     Gax,
	paths:    []string{"github.com/googleapis/gax-go/v2"},
	Defaults: []Assign{set(Attempts, 1), set(Delay, second), set(Growth, 2), set(MaxDelay, 30*second), set(Jitter, 1)},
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
}

var (
	narrows          = sets(from(Narrowed, 0))
	buildsGRPCClient = Row{Does: Builds, Repeats: OnlyChosen}
)

var failsafe = &Library{
	Name: Failsafe,
	paths: []string{
		"github.com/failsafe-go/failsafe-go", "github.com/failsafe-go/failsafe-go/retrypolicy",
		"github.com/failsafe-go/failsafe-go/failsafehttp", "github.com/failsafe-go/failsafe-go/failsafegrpc",
	},
	Defaults: []Assign{set(Retries, 0)},
	Rows: map[string]Row{
		"retrypolicy.NewBuilder":             sets(set(Retries, 2)),
		"retrypolicy.NewWithDefaults":        sets(set(Retries, 2)),
		"failsafehttp.NewRetryPolicyBuilder": sets(set(Retries, 2), set(Retried, float64(serverErrors))),
		"failsafegrpc.NewRetryPolicyBuilder": sets(set(Retries, 2), set(Codes, codeSet(unavailable, deadlineExceeded, resourceExhausted))),

		"NewRoundTripper": does(Builds), "NewRoundTripperWithExecutor": does(Builds),
		"NewRequest": does(Builds, from(Nested, 0)), "NewRequestWithExecutor": does(Builds, from(Nested, 0)),
		"NewUnaryClientInterceptor": buildsGRPCClient, "NewUnaryClientInterceptorWithExecutor": buildsGRPCClient,
		"Request.Do": requests("", -1, -1),

		"*.WithMaxRetries":    sets(from(Retries, 0)),
		"*.WithMaxAttempts":   sets(Assign{Setting: Retries, Value: -1}),
		"*.WithMaxDuration":   sets(from(Elapsed, 0)),
		"*.WithDelay":         sets(from(Delay, 0), set(Growth, 1)),
		"*.WithBackoff":       sets(from(Delay, 0), from(MaxDelay, 1), set(Growth, 2)),
		"*.WithBackoffFactor": sets(from(Delay, 0), from(MaxDelay, 1), from(Growth, 2)),
		"*.WithRandomDelay":   sets(from(Delay, 0), set(Jitter, 1)),
		"*.WithJitter":        sets(from(Jitter, 0)),
		"*.WithJitterFactor":  sets(from(Jitter, 0)),
		// The function may fall back on the other settings, or not.
		"*.WithDelayFunc": sets(from(Delay, 0), from(Jitter, 0)),
		"*.WithContext":   does(Derives, from(Context, 0)),
		"*.OnRetry":       sets(from(Hook, 0)), "*.OnRetryScheduled": sets(from(Hook, 0)),
		"*.Compose": sets(), "*.ComposeAny": sets(),

		"*.AbortOnErrors": narrows, "*.AbortOnErrorTypes": narrows, "*.AbortIf": narrows, "*.AbortOnResult": narrows,
		"*.HandleErrors": narrows, "*.HandleErrorTypes": narrows, "*.HandleIf": narrows, "*.HandleResult": narrows,

		"*.Run": retries(0), "*.Get": retries(0), "*.RunWithExecution": retries(0), "*.GetWithExecution": retries(0),
		"*.RunAsync": retries(0), "*.GetAsync": retries(0),
		"*.RunAsyncWithExecution": retries(0), "*.GetAsyncWithExecution": retries(0),
	},
	Repeats: AllButPermanent,
}
