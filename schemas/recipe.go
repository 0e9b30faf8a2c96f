package schemas

// Traits are what a recorded target looked like, beyond its name and role.
type Traits struct {
	Hints
}
