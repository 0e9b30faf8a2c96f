package installer

// Source is where releases come from.
type Source string
