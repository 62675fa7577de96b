package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/walk"
)

var (
	addLibraryJitter = byLibrary(func(s *site.Site) bool { return s.Unjittered != nil }, map[string]func(libraryDraft) string{
		known.Cenkalti:      jitterCenkalti,
		known.Avast:         jitterAvast,
		known.Sethvargo:     jitterSethvargo,
		known.Kubernetes:    jitterKubernetes,
		known.Failsafe:      jitterFailsafe,
		known.RetryableHTTP: jitterRetryableHTTP,
		known.Resty:         jitterResty,
		known.GRPCRetry:     jitterInterceptor,
	})
	addLibraryDelay = byLibrary(func(s *site.Site) bool { return s.Immediate != nil }, map[string]func(libraryDraft) string{
		known.Cenkalti: delayCenkalti,
		known.Failsafe: delayFailsafe,
	})
)

const (
	sameMeanTitle = "Add jitter to the wait, keeping its mean"
	addedTitle    = "Add a random term to the wait"
)

// jitterCenkalti turns randomisation on. A constant policy has none, so it becomes
// an exponential one that does not grow, and like it never expires.
func jitterCenkalti(d libraryDraft) string {
	factor := func(at ast.Node) string { return d.lib(at, "DefaultRandomizationFactor") }
	constant := d.option(known.Jitter, "NewConstantBackOff")
	if constant == nil {
		lit, isLiteral := d.giver(known.Jitter).(*ast.CompositeLit)
		if isLiteral && !isNamed(d.info.TypeOf(lit), d.pkg.Path(), "ExponentialBackOff") || !d.give(known.Jitter, "RandomizationFactor", factor) {
			return ""
		}
		return sameMeanTitle
	}
	interval := constant.Args[0]
	if !d.isOnlyPolicy(constant) || !d.isPure(interval) || len(d.comments(constant.Pos(), constant.End())) > 0 {
		return ""
	}
	fields := []string{
		"InitialInterval: " + d.text(interval), "MaxInterval: " + d.text(interval), "Multiplier: 1", "RandomizationFactor: " + factor(constant),
	}
	if d.has("SystemClock") {
		fields = append(fields, "Clock: "+d.lib(constant, "SystemClock"))
	}
	indent := "\n" + d.indent(constant.Pos())
	d.replace(constant.Pos(), constant.End(),
		"&"+d.lib(constant, "ExponentialBackOff")+"{"+indent+"\t"+strings.Join(fields, ","+indent+"\t")+","+indent+"}")
	return sameMeanTitle
}

// isOnlyPolicy reports whether a policy may change its type and gain a state: it
// is made for this retry, and is only passed to the library.
func (d libraryDraft) isOnlyPolicy(policy ast.Expr) bool {
	isPassed := func(e ast.Expr) bool {
		call, ok := d.parent(e).(*ast.CallExpr)
		return ok && d.callee(call) != nil && d.callee(call).Pkg() == d.pkg && d.isOwnSetting(call)
	}
	if def, ok := d.parent(policy).(*ast.AssignStmt); ok && def.Tok == token.DEFINE && len(def.Lhs) == 1 && d.isOwnSetting(def) {
		return !slices.ContainsFunc(d.mentions(d.topLevel(def), d.local(def.Lhs[0])), func(use *ast.Ident) bool { return !isPassed(use) })
	}
	return isPassed(policy)
}

func delayCenkalti(d libraryDraft) string {
	lit, ok := d.giver(known.Delay).(*ast.CompositeLit)
	if !ok || !isNamed(d.info.TypeOf(lit), d.pkg.Path(), "ZeroBackOff") {
		return ""
	}
	zero, ok := d.parent(lit).(*ast.UnaryExpr)
	// Up to version 4 the policy brings a time limit, and takes the context.
	isOlder := d.has("WithContext")
	if !ok || !d.isOnlyPolicy(zero) || isOlder && d.site.Attempts == 0 && !d.reportsFailure() {
		return ""
	}
	d.replace(zero.Pos(), zero.End(), d.lib(zero, "NewExponentialBackOff")+"()")
	if !isOlder {
		return "Back off exponentially with jitter"
	}
	if ctx := d.neededContext(); ctx != "" {
		d.surround(d.call.Args[1], d.lib(d.call, "WithContext")+"(", ", "+ctx+")")
	}
	return "Back off exponentially with jitter, for at most 15 minutes"
}

// jitterAvast adds the random term that a DelayType has dropped. Its mean is half
// of MaxJitter, and it panics if that is zero.
func jitterAvast(d libraryDraft) string {
	option := d.option(known.DelayFunc, "DelayType")
	if option == nil || isLeftToServer(d.site) {
		return ""
	}
	delay, isConstant := d.amount(known.Delay)
	if wait := d.site.Unjittered.Waits[0]; wait.Constant {
		delay, isConstant = wait.Delay, true
	}
	jitter, jitterIsConstant := d.amount(known.MaxJitter)
	ceiling, _ := d.amount(known.MaxDelay)
	switch {
	case !jitterIsConstant, jitter <= 0, isConstant && ceiling > 0 && ceiling <= delay:
		return ""
	case d.isGiven(known.MaxJitter) || !isConstant:
		if isConstant && jitter > 6*delay {
			return ""
		}
	case delay != jitter:
		if !d.isListed(option) || delay <= 0 {
			return ""
		}
		d.addAfter(option, d.lib(option, "MaxJitter")+"("+d.duration(option.Pos(), delay)+")")
	}
	d.surround(option.Args[0], d.lib(option, "CombineDelay")+"(", ", "+d.lib(option, "RandomDelay")+")")
	return addedTitle
}

func isLeftToServer(s *site.Site) bool {
	return slices.ContainsFunc(s.Rounds, func(p *walk.Path) bool {
		return slices.ContainsFunc(p.Waits, func(w *walk.Wait) bool { return w.Origins.Has(walk.FromData | walk.FromFailure) })
	})
}

// isListed reports whether an option stands where another can stand beside it.
func (d libraryDraft) isListed(option ast.Expr) bool {
	switch list := d.parent(option).(type) {
	case *ast.CompositeLit:
		_, isSlice := d.info.TypeOf(list).Underlying().(*types.Slice)
		return isSlice
	case *ast.CallExpr:
		fn, ok := d.info.TypeOf(list.Fun).(*types.Signature)
		return ok && fn.Variadic() && slices.Index(list.Args, option) >= fn.Params().Len()-1
	}
	return false
}

// jitterSethvargo wraps the whole policy, as a ceiling outside would undo it.
func jitterSethvargo(d libraryDraft) string {
	policy, before, after := d.call.Args[1], d.lib(d.call, "WithJitterPercent")+"(20, ", ")"
	if name := d.callee(d.call).Name(); !strings.HasPrefix(name, "Do") {
		d.rename(d.call, "Do")
		before, after = before+d.lib(d.call, "New"+name)+"(", "))"
	}
	d.surround(policy, before, after)
	return sameMeanTitle
}

func jitterKubernetes(d libraryDraft) string {
	if !d.give(known.Jitter, "Jitter", func(ast.Node) string { return "0.5" }) {
		return ""
	}
	return addedTitle
}

const failsafeJitter = ".WithJitterFactor(0.25)"

func jitterFailsafe(d libraryDraft) string {
	option := d.option(known.Delay, "WithDelay", "WithBackoff", "WithBackoffFactor")
	if option == nil || d.policy.Settings[known.Jitter].Set || !d.isRetryBuilder(option) {
		return ""
	}
	d.insert(option.End(), failsafeJitter)
	return sameMeanTitle
}

func (d libraryDraft) isRetryBuilder(e ast.Expr) bool {
	method, _, _ := types.LookupFieldOrMethod(d.info.TypeOf(e), false, nil, "WithJitterFactor")
	return method != nil
}

func delayFailsafe(d libraryDraft) string {
	builder, ok := d.giver(known.Retries).(*ast.CallExpr)
	if !ok || d.policy.Settings[known.Delay].Set || d.policy.Settings[known.Jitter].Set {
		return ""
	}
	at := builder.Pos()
	options := ".WithBackoff(" + d.duration(at, 100*time.Millisecond) + ", " + d.duration(at, 10*time.Second) + ")" + failsafeJitter
	if d.option(known.Retries, "NewWithDefaults") != nil {
		d.rename(builder, "NewBuilder")
		options += ".Build()"
	} else if !d.isRetryBuilder(builder) {
		return ""
	}
	d.insert(builder.End(), options)
	if ctx := d.neededContext(); ctx != "" {
		run, ok := d.call.Fun.(*ast.SelectorExpr)
		if !ok {
			return ""
		}
		d.insert(run.X.End(), ".WithContext("+ctx+")")
	}
	return "Back off exponentially with jitter"
}

// jitterRetryableHTTP replaces the default backoff by one that has jitter and
// still heeds Retry-After.
func jitterRetryableHTTP(d libraryDraft) string {
	def, ok := d.parent(d.call).(*ast.AssignStmt)
	if !ok || d.site.Form != site.Client || len(def.Lhs) != 1 || d.statementOf(def) != def || d.root(def.Lhs[0]) == nil || !d.isPure(def.Lhs[0]) {
		return ""
	}
	client := d.text(def.Lhs[0])
	if d.policy.Settings[known.DelayFunc].Set {
		set, ok := d.giver(known.DelayFunc).(*ast.AssignStmt)
		if !ok || len(set.Rhs) != 1 || !strings.HasSuffix(d.text(set.Rhs[0]), ".DefaultBackoff") ||
			!d.give(known.DelayFunc, "Backoff", func(at ast.Node) string {
				return strings.ReplaceAll(d.jitteredDefault(at), "\n", "\n"+d.indent(set.Pos()))
			}) {
			return ""
		}
		return sameMeanTitle
	}
	const linear = "RateLimitLinearJitterBackoff"
	ceiling, fits := d.linearCeiling()
	if !fits || !d.has(linear) {
		d.put(d.after(def), releasing, client+".Backoff = "+d.jitteredDefault(def))
		return sameMeanTitle
	}
	lines := []string{client + ".Backoff = " + d.lib(def, linear)}
	if !d.isGiven(known.MaxDelay) {
		lines = append(lines, client+".RetryWaitMax = "+d.duration(def.Pos(), ceiling)+" // times the number of the attempt")
	}
	d.put(d.after(def), releasing, lines...)
	return "Back off linearly with jitter"
}

// linearCeiling returns a RetryWaitMax under which the linear backoff, which
// multiplies a draw between the bounds by the attempt, waits one to four times
// as long in all as the default did. One that the program gives is kept.
func (d libraryDraft) linearCeiling() (ceiling time.Duration, fits bool) {
	low, lowIsConstant := d.amount(known.Delay)
	high, highIsConstant := d.amount(known.MaxDelay)
	retries := d.site.Attempts - 1
	if !lowIsConstant || !highIsConstant || low <= 0 || retries < 1 {
		return 0, false
	}
	var before time.Duration
	for i, wait := 0, min(low, high); i < retries; i, wait = i+1, min(2*wait, high) {
		before += wait
	}
	for multiple := time.Duration(2); multiple <= 10; multiple++ {
		if ceiling = multiple * low; d.isGiven(known.MaxDelay) {
			ceiling = high
		}
		if after := (low + ceiling) / 2 * time.Duration(retries*(retries+1)/2); ceiling > low && before <= after && after <= 4*before {
			return ceiling, true
		}
	}
	return 0, false
}

func (d libraryDraft) jitteredDefault(at ast.Node) string {
	duration := d.std(at.Pos(), "time", "Duration")
	return "func(low, high " + duration + ", attempt int, resp *" + d.std(at.Pos(), "net/http", "Response") + ") " + duration + " {" +
		"\n\tdelay := " + d.lib(at, "DefaultBackoff") + "(low, high, attempt, resp)" +
		"\n\tif resp != nil && resp.Header.Get(\"Retry-After\") != \"\" {\n\t\treturn delay\n\t}" +
		"\n\treturn " + d.backoff(at.Pos(), "Jitter") + "(delay)\n}"
}

// jitterResty makes room between the bounds. The wait is then at most twice what
// it was.
func jitterResty(d libraryDraft) string {
	low, _ := d.amount(known.Delay)
	twice := func(at ast.Node) string { return d.duration(at.Pos(), 2*low) }
	if d.isGiven(known.MaxDelay) {
		if !d.give(known.MaxDelay, "", twice) {
			return ""
		}
	} else if option := d.option(known.Delay, "SetRetryWaitTime"); option != nil {
		d.insert(option.End(), ".SetRetryMaxWaitTime("+twice(option)+")")
	} else {
		return ""
	}
	return "Raise the longest wait, to leave room for jitter"
}

func jitterInterceptor(d libraryDraft) string {
	option := d.option(known.Delay, "BackoffLinear", "BackoffExponential")
	if option == nil || !d.has(d.callee(option).Name()+"WithJitter") {
		return ""
	}
	d.rename(option, d.callee(option).Name()+"WithJitter")
	d.addAfter(option.Args[0], "0.2")
	return sameMeanTitle
}

// jitterDskit makes room between the bounds of a loop's backoff.
//
//	b := backoff.New(ctx, backoff.Config{MinBackoff: d})
func jitterDskit(d *draft) string {
	if d.site.Unjittered == nil || len(d.site.Unjittered.Waits) != 1 || !d.site.Unjittered.Waits[0].Constant {
		return ""
	}
	const pkg = "github.com/grafana/dskit/backoff"
	wait := d.site.Unjittered.Waits[0]
	call := d.callAt(wait.Trail.End())
	if call == nil || d.callTo(call, "(*"+pkg+".Backoff).Wait") == nil {
		return ""
	}
	def, ok := d.definition(d.local(call.Fun.(*ast.SelectorExpr).X))
	if !ok || d.callTo(def.value, pkg+".New") == nil {
		return ""
	}
	args := d.callTo(def.value, pkg+".New").Args
	config, ok := args[len(args)-1].(*ast.CompositeLit)
	if !ok {
		return ""
	}
	ceiling := d.duration(config.Pos(), 2*wait.Delay)
	if i := slices.IndexFunc(config.Elts, func(e ast.Expr) bool { return strings.HasPrefix(d.text(e), "MaxBackoff:") }); i >= 0 {
		old := config.Elts[i].(*ast.KeyValueExpr).Value
		d.replace(old.Pos(), old.End(), ceiling)
	} else if !d.addField(config, "MaxBackoff", ceiling) {
		return ""
	}
	d.spoiled = d.spoiled || d.orphansSomething(d.topLevel(config))
	return "Raise the longest wait, to leave room for jitter"
}
