package main

// The specification is written in quantifiers, and Go 1.19 has none.

func some[T any](list []T, ok func(T) bool) bool {
	for _, x := range list {
		if ok(x) {
			return true
		}
	}
	return false
}

func every[T any](list []T, ok func(T) bool) bool {
	return !some(list, func(x T) bool { return !ok(x) })
}

func filter[T any](list []T, ok func(T) bool) (kept []T) {
	for _, x := range list {
		if ok(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

func among[T comparable](x T, list ...T) bool {
	return some(list, func(y T) bool { return x == y })
}

func same[T comparable](a, b []T) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

func distinct[T comparable](list []T) bool {
	seen := map[T]bool{}
	for _, x := range list {
		seen[x] = true
	}
	return len(seen) == len(list)
}

func apply[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, x := range list {
		out[i] = f(x)
	}
	return out
}

func last[T any](list []T) T { return list[len(list)-1] }
