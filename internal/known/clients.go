package known

// The libraries whose clients retry by themselves.

var serverErrors = StatusesWhere(func(code int) bool { return code == 429 || code >= 500 && code != 501 })

var (
	retryablehttpClient = []Assign{set(Retries, 4), set(Delay, second), set(MaxDelay, 30*second)}
	retryablehttpPolicy = Row{Does: Judges, Statuses: serverErrors}
)

var retryablehttp = &Library{
	Name:     RetryableHTTP,
	paths:    []string{"github.com/hashicorp/go-retryablehttp"},
	Defaults: append(retryablehttpClient, set(Growth, 2), set(Retried, float64(serverErrors))),
	Rows: map[string]Row{
		"NewClient":    does(Builds, retryablehttpClient...),
		"Client":       sets(set(Retries, 0), set(Delay, 0), set(MaxDelay, 0)),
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

		"DefaultRetryPolicy": retryablehttpPolicy, "ErrorPropagatedRetryPolicy": retryablehttpPolicy,

		"DefaultBackoff":               does(GivesFixed),
		"LinearJitterBackoff":          does(GivesJitter, set(Growth, 1)),
		"RateLimitLinearJitterBackoff": does(GivesJitter, set(Growth, 1)),
	},
	Fields: map[string]Setting{
		"Client.RetryMax": Retries, "Client.RetryWaitMin": Delay, "Client.RetryWaitMax": MaxDelay,
		"Client.Backoff": DelayFunc, "Client.CheckRetry": RetryIf, "RoundTripper.Client": Nested,
	},
	adjust: adjustHTTPClient,
}

func adjustHTTPClient(s *Settings) {
	if s[Retries].Constant && s[Retries].Value < 0 { // no count means "for ever"
		s[Retries] = constant(0)
	}
	noJitterWithoutRoom(s)
	if s[Delay].Is(0) && !s[Jitter].Is(0) && s[DelayFunc].Set { // it draws from nothing up to the ceiling
		s[Delay] = Amount{Set: true}
	}
}

var resty = &Library{
	Name:  Resty,
	paths: []string{"github.com/go-resty/resty/v2"},
	Defaults: []Assign{
		set(Retries, 0), set(Delay, 100*millisecond), set(Growth, 2), set(MaxDelay, 2*second), set(Jitter, 1),
	},
	Rows: map[string]Row{
		"New": does(Builds), "NewWithClient": does(Builds), "NewWithLocalAddr": does(Builds),
		"Client.R": does(Derives), "Client.NewRequest": does(Derives), "Client.Clone": does(Derives),
		"Client.SetRetryCount":               sets(from(Retries, 0)),
		"Client.SetRetryWaitTime":            sets(from(Delay, 0)),
		"Client.SetRetryMaxWaitTime":         sets(from(MaxDelay, 0)),
		"Client.AddRetryAfterErrorCondition": sets(appended(set(RetryIf, float64(Failures)))),
		"*.AddRetryCondition":                sets(appended(from(RetryIf, 0))),
		"Request.SetContext":                 sets(from(Context, 0)),

		"*.SetHeaders": does(AddsHeaders), "*.SetHeaderMultiValues": does(AddsHeaders),
		"Client.OnBeforeRequest": does(AddsHeaders), "Client.SetPreRequestHook": does(AddsHeaders),

		"Response.StatusCode": does(GivesStatus),
		"Response.IsError":    {Does: TestsStatus, Statuses: Failures},
		"Response.IsSuccess":  {Does: TestsStatus, Statuses: Successes},

		"Request.Get": requests("GET", 0, -1), "Request.Head": requests("HEAD", 0, -1), "Request.Put": requests("PUT", 0, -1),
		"Request.Post": requests("POST", 0, -1), "Request.Patch": requests("PATCH", 0, -1),
		"Request.Delete": requests("DELETE", 0, -1), "Request.Options": requests("OPTIONS", 0, -1),
		"Request.Execute": requests("", 1, -1), "Request.Send": requests("", -1, -1),

		"Backoff": retries(0, set(Retries, 3)), "Retries": sets(from(Retries, 0)), "WaitTime": sets(from(Delay, 0)),
		"MaxWaitTime": sets(from(MaxDelay, 0)), "RetryConditions": narrows,
	},
	Fields: map[string]Setting{
		"Client.RetryCount": Retries, "Client.RetryWaitTime": Delay, "Client.RetryMaxWaitTime": MaxDelay,
		"Client.RetryConditions": RetryIf,
	},
	Repeats:          AllButPermanent,
	BuildsRequests:   true,
	RespondsToErrors: true,
	adjust:           adjustHTTPClient,
}

var grpcRetry = &Library{
	Name: GRPCRetry,
	paths: []string{
		"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry", "github.com/grpc-ecosystem/go-grpc-middleware/retry",
	},
	Defaults: []Assign{
		set(Attempts, 1), set(Delay, 50*millisecond), set(Jitter, 0.1), set(Codes, codeSet(unavailable, resourceExhausted)),
	},
	Rows: map[string]Row{
		"UnaryClientInterceptor": buildsGRPCClient, "StreamClientInterceptor": buildsGRPCClient,
		"Disable":             sets(set(Attempts, 0)),
		"WithMax":             sets(from(Attempts, 0)),
		"WithCodes":           sets(from(Codes, 0)),
		"WithRetriable":       sets(from(RetryIf, 0)),
		"WithOnRetryCallback": sets(from(Hook, 0)),
		"WithBackoff":         sets(from(DelayFunc, 0)), "WithBackoffContext": sets(from(DelayFunc, 0)),

		"BackoffLinear":                       sets(from(Delay, 0), set(Jitter, 0)),
		"BackoffExponential":                  sets(from(Delay, 0), set(Jitter, 0), set(Growth, 2)),
		"BackoffLinearWithJitter":             sets(from(Delay, 0), from(Jitter, 1)),
		"BackoffExponentialWithJitter":        sets(from(Delay, 0), from(Jitter, 1), set(Growth, 2)),
		"BackoffExponentialWithJitterBounded": sets(from(Delay, 0), from(Jitter, 1), set(Growth, 2), from(MaxDelay, 2)),
	},
	adjust: zeroIsOnce,
}
