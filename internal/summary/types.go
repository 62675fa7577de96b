package summary

import (
	"go/types"
	"reflect"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// symbolOf names a function, method or package-level object.
func symbolOf(obj types.Object) known.Symbol {
	if fn, ok := obj.(*types.Func); ok {
		if recv := fn.Signature().Recv(); recv != nil {
			return typeSymbol(recv.Type()).Member(fn.Name())
		}
	}
	if obj.Pkg() == nil {
		return known.Symbol{Name: obj.Name()}
	}
	return known.Symbol{Pkg: obj.Pkg().Path(), Name: obj.Name()}
}

// describedAs returns the name under which the tables may know an object.
func describedAs(symbol known.Symbol, obj types.Object) known.Symbol {
	return known.Generated(symbol, func(name string) bool {
		return obj != nil && obj.Pkg() != nil && obj.Pkg().Scope().Lookup(name) != nil
	})
}

// typeSymbol names a named type or a pointer to one.
func typeSymbol(t types.Type) known.Symbol {
	if named, ok := types.Unalias(deref(t)).(*types.Named); ok {
		return symbolOf(named.Obj())
	}
	return known.Symbol{}
}

func deref(t types.Type) types.Type {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		return ptr.Elem()
	}
	return t
}

var namedTypes = map[known.Symbol]ir.Type{
	{Name: "error"}:                         ir.Error,
	{Pkg: "time", Name: "Duration"}:         ir.Duration,
	{Pkg: "time", Name: "Time"}:             ir.Time,
	{Pkg: "context", Name: "Context"}:       ir.Context,
	{Pkg: "net/http", Name: "Request"}:      ir.Request,
	{Pkg: "net/http", Name: "Response"}:     ir.Response,
	{Pkg: "net/http", Name: "Client"}:       ir.Client,
	{Pkg: "net/http", Name: "RoundTripper"}: ir.Client,
	{Pkg: "bytes", Name: "Reader"}:          ir.Reader,
	{Pkg: "bytes", Name: "Buffer"}:          ir.Reader,
	{Pkg: "strings", Name: "Reader"}:        ir.Reader,
	{Pkg: "io", Name: "Reader"}:             ir.Reader,
	{Pkg: "io", Name: "ReadCloser"}:         ir.Reader,
	{Pkg: "io", Name: "ReadSeeker"}:         ir.Reader,
	{Pkg: "io", Name: "ReadSeekCloser"}:     ir.Reader,
}

// classify reduces a Go type to its IR type.
func classify(t types.Type) ir.Type {
	_, isPointer := types.Unalias(t).(*types.Pointer)
	_, isStruct := t.Underlying().(*types.Struct)
	if symbol := typeSymbol(t); symbol.Name != "" {
		class, ok := namedTypes[symbol]
		// Only the usual spelling counts: *http.Request, but time.Duration.
		if _, toStruct := deref(t).Underlying().(*types.Struct); ok && isPointer == (toStruct && class != ir.Time) {
			return class
		}
		if known.IsTxType(describedAs(symbol, types.Unalias(deref(t)).(*types.Named).Obj())) && (!isPointer || !types.IsInterface(deref(t))) {
			return ir.Tx
		}
	}
	if isStruct {
		return ir.Struct
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return classifyBasic(u)
	case *types.Pointer:
		return ir.Pointer
	case *types.Signature:
		return ir.Signature
	case *types.Slice:
		return ir.Slice
	case *types.Array:
		return ir.Struct
	case *types.Map:
		return ir.Map
	case *types.Chan:
		if classify(u.Elem()) == ir.Time {
			return ir.TimeChan
		}
		return ir.Chan
	case *types.Interface:
		if _, isParam := types.Unalias(t).(*types.TypeParam); !isParam && isError(t) {
			return ir.Error
		}
		return ir.Interface
	}
	return ir.Void
}

func classifyBasic(t *types.Basic) ir.Type {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return ir.Bool
	case info&types.IsInteger != 0:
		return ir.Int
	case info&types.IsFloat != 0:
		return ir.Float
	case info&types.IsString != 0:
		return ir.String
	}
	return ir.Pointer
}

func classifyAll(tuple *types.Tuple) []ir.Type {
	var classes []ir.Type
	for v := range tuple.Variables() {
		classes = append(classes, classify(v.Type()))
	}
	return classes
}

// resultTypes is classifyAll, except that a last result of a concrete error
// type counts as an error.
func resultTypes(sig *types.Signature) []ir.Type {
	classes := classifyAll(sig.Results())
	if last := len(classes) - 1; last >= 0 && classes[last] == ir.Pointer && isError(sig.Results().At(last).Type()) {
		classes[last] = ir.Error
	}
	return classes
}

func isError(t types.Type) bool { return types.Implements(t, errorInterface) }

func tupleHas(tuple *types.Tuple, class ir.Type) bool {
	for v := range tuple.Variables() {
		if classify(v.Type()) == class {
			return true
		}
	}
	return false
}

// dynamicEffects returns the effects of calling a func value or an interface
// method that no table describes. The name is empty for a func value.
func dynamicEffects(name string, sig *types.Signature) known.Effects {
	var effects known.Effects
	if name == "" {
		effects = known.Callback
	}
	results := sig.Results()
	if results.Len() == 0 || classify(results.At(results.Len()-1).Type()) != ir.Error {
		return effects
	}
	first := typeSymbol(results.At(0).Type())
	switch {
	case name == "Close", name == "Err", name == "Unwrap", name == "Seek",
		strings.HasPrefix(name, "Accept"), name == "ReadFrom" && results.Len() > 2, strings.HasPrefix(name, "ReadPacket"),
		strings.HasSuffix(name, "Deadline"), strings.HasPrefix(name, "Marshal"), strings.HasPrefix(name, "Unmarshal"):
		// The conventional methods that fail for local reasons.
		return effects
	case name == "Read", name == "Write":
		if sig.Params().Len() == 1 && classify(sig.Params().At(0).Type()) == ir.Slice {
			return known.Stream
		}
	case first == known.Symbol{Pkg: "net/http", Name: "Request"}:
		return effects
	case first == known.Symbol{Pkg: "net/http", Name: "Response"}:
		effects |= known.Sends
	case first == known.Symbol{Pkg: "net", Name: "Conn"}:
		effects |= known.Dials
	}
	return effects | known.Opaque
}

// methodNames lists the methods of a type.
func methodNames(t types.Type) []string {
	var names []string
	for method := range types.NewMethodSet(t).Methods() {
		names = append(names, method.Obj().Name())
	}
	return names
}

// wireName returns the name under which a struct's field is serialised.
func wireName(s *types.Struct, field int) string {
	if name, _, _ := strings.Cut(reflect.StructTag(s.Tag(field)).Get("json"), ","); name != "" && name != "-" {
		return name
	}
	return s.Field(field).Name()
}

// wireNames lists the serialised fields of a struct, or of a pointer to or a
// slice of one.
func wireNames(t types.Type) []string {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	s, ok := deref(t).Underlying().(*types.Struct)
	if !ok || known.IsStandard(typeSymbol(t).Pkg) {
		return nil
	}
	var names []string
	for i := range s.NumFields() {
		if s.Field(i).Exported() {
			names = append(names, wireName(s, i))
		}
	}
	return names
}
