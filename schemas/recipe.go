package schemas

// RecipeFormat is the version of the recipe file that this build reads and writes.
const RecipeFormat = 1

// Recipe is a verified run, kept so that it can be done again with no model.
type Recipe struct {
	Format       int      `json:"format"`
	Goal         string   `json:"goal,omitempty"`
	URL          string   `json:"url"`
	AllowOrigins []string `json:"allowOrigins,omitempty"`
	// Parameters are the values that the steps use. Names and checks refer to one as {{label}}.
	Parameters []Parameter `json:"parameters,omitempty"`
	Steps      []Step      `json:"steps"`
	Checks     []Check     `json:"checks,omitempty"`
}

// Parameter is a value of a recipe. One with no default must be given on each run.
type Parameter struct {
	Label   string  `json:"label"`
	Default *string `json:"default,omitempty"`
	// Sensitive keeps the text from the model and the store, whoever gives it.
	Sensitive bool `json:"sensitive,omitempty"`
}

// Traits are what a recorded target looked like, beyond its name and role. Only those that told it from
// its neighbours are kept.
type Traits struct {
	Hints
	// Link is where a link led, with a digest in place of its query.
	Link string `json:"link,omitempty"`
	Look string `json:"look,omitempty"`
	// Section is the name of the group or heading that the target stood under.
	Section string `json:"section,omitempty"`
	// Lead is the first text of the target's row or card, where `within` is another of its texts.
	Lead string `json:"lead,omitempty"`
	// Twins says that other nodes had the same name, role and surroundings, so a trait must agree too.
	Twins bool `json:"twins,omitempty"`
	// Others are the similar names of other controls, which are no rewording of this one.
	Others []string `json:"others,omitempty"`
	// Exact says that the name is data, such as a customer's, so that other words mean another node.
	Exact bool `json:"exact,omitempty"`
	// For holds the name and row as they were recorded, where slots now stand in them. The traits are that node's.
	For string `json:"for,omitempty"`
	// Anywhere says that no place was recorded for the node, since a value names it.
	Anywhere bool `json:"anywhere,omitempty"`
	// Partly says that `within` may be a part of a text of its row, as the caller wrote it.
	Partly bool `json:"partly,omitempty"`
	// Private marks a password, code or card field. What goes into it is never saved.
	Private bool `json:"private,omitempty"`
}

// SaveRecipeRequest keeps a completed task as a recipe.
type SaveRecipeRequest struct {
	TaskRequest
	Name string `json:"name"`
}

// SavedRecipe says where a recipe is, and which values it takes.
type SavedRecipe struct {
	Name       string   `json:"name"`
	Path       string   `json:"path"`
	Steps      int      `json:"steps"`
	Parameters []string `json:"parameters"`
}
