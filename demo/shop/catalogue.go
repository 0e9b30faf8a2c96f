package shop

import (
	"slices"
	"strings"
)

type product struct {
	ID, Name, Category, About string
	Price                     int
	InStock                   bool
}

var categories = []string{"All", "Shoes", "Jackets", "Packs"}

var catalogue = []product{
	{"ridge-runner", "Ridge Runner", "Shoes", "A light trail shoe with a grippy sole for wet rock.", 89, true},
	{"ridge-runner-pro", "Ridge Runner Pro", "Shoes", "A trail shoe for races, with a carbon plate.", 149, false},
	{"valley-walker", "Valley Walker", "Shoes", "A cushioned trail shoe for long, easy days.", 74, true},
	{"town-loafer", "Town Loafer", "Shoes", "Soft leather for pavements and offices.", 65, true},
	{"storm-shell", "Storm Shell", "Jackets", "A waterproof trail jacket that packs into its own pocket.", 129, true},
	{"camp-fleece", "Camp Fleece", "Jackets", "A warm layer for cold evenings.", 59, false},
	{"day-pack", "Day Pack 18", "Packs", "A trail pack with room for lunch and a shell.", 45, true},
	{"haul-pack", "Haul Pack 60", "Packs", "A framed pack for a week away.", 169, true},
}

type filter struct {
	Query, Category string
	InStock         bool
}

func (f filter) matches() []product {
	return slices.DeleteFunc(slices.Clone(catalogue), func(p product) bool {
		text := strings.ToLower(p.Name + " " + p.About)
		lacksWord := slices.ContainsFunc(strings.Fields(strings.ToLower(f.Query)), func(word string) bool { return !strings.Contains(text, word) })
		return lacksWord || f.InStock && !p.InStock || slices.Contains(categories[1:], f.Category) && f.Category != p.Category
	})
}
