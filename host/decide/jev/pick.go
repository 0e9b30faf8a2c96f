package jev

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"jevbrowser/host/provider"
	"jevbrowser/host/view"
)

const (
	// A heat is one question of a search through many offers. Its best few go on to the final.
	heatOffers    = 200
	heatBytes     = 12000
	heatWinners   = 3
	leastToGoOn   = 0.1
	mostFinalists = 40
	// waveRequests are sent at once. A search ends with the first wave that holds a clear winner.
	waveRequests = 4
)

// pick asks for one of any number of offers. The first option is the one that the model leans to, so that is the
// offer to do nothing.
func (t *turn) pick(ctx context.Context, instructions string, offers []offer, idle offer, others ...offer) (ranking, error) {
	if len(heatsOf(offers)) > 1 {
		var err error
		if offers, err = t.sweep(ctx, instructions, offers); err != nil {
			return nil, err
		}
	}
	offers = slices.Concat([]offer{idle}, offers, others)
	if len(offers) == 1 {
		return ranking{{offers[0], 1}}, nil
	}
	answers, err := t.askAboutPage(ctx, func() provider.Request {
		return provider.Request{State: t.view.State, Questions: []provider.Question{choice("pick", instructions, offers)}}
	})
	if err != nil {
		return nil, err
	}
	return rank(answers["pick"], offers), nil
}

func heatsOf(offers []offer) [][]offer {
	var heats [][]offer
	start, size := 0, 0
	for i := range offers {
		size += sizeOf(offers[i : i+1])
		if i+1 == len(offers) || i+1-start == heatOffers || size > heatBytes {
			heats = append(heats, offers[start:i+1:i+1])
			start, size = i+1, 0
		}
	}
	return heats
}

// sweep shows the model every offer, in as many requests as that takes, and gives those that it favours.
func (t *turn) sweep(ctx context.Context, instructions string, offers []offer) ([]offer, error) {
	state := t.view.State.Brief()
	heats := heatsOf(offers)
	// Quoting makes a heat a little larger on the wire. A provider that refused a request gets smaller ones.
	room := (provider.MaxTokens - provider.Request{State: state, Questions: []provider.Question{riskQuestion("size", askSweep)}}.Tokens()) *
		t.budget.Controls / view.Usual.Controls
	perRequest := max(1, room/provider.Tokens(heatBytes*3/2))
	var winners ranking
	for wave := range slices.Chunk(heats, perRequest*waveRequests) {
		won := make([]ranking, waveRequests)
		// A failure cancels no other request, so that each one sent is counted.
		var group errgroup.Group
		for i, part := range slices.Collect(slices.Chunk(wave, perRequest)) {
			group.Go(func() (err error) {
				won[i], err = t.runHeats(ctx, state, instructions, part)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		winners = append(winners, slices.Concat(won...)...)
		slices.SortStableFunc(winners, func(a, b belief) int { return cmp.Compare(b.probability, a.probability) })
		if len(winners) > 0 && winners[0].probability >= certain {
			break
		}
	}
	var finalists []offer
	for _, winner := range winners[:min(len(winners), mostFinalists)] {
		finalists = append(finalists, winner.offer)
	}
	return finalists, nil
}

func (t *turn) runHeats(ctx context.Context, state any, instructions string, heats [][]offer) (ranking, error) {
	request := provider.Request{State: state}
	for i, heat := range heats {
		request.Questions = append(request.Questions, choice("part_"+strconv.Itoa(i+1), instructions, append(heat, noneOfThese)))
	}
	answers, err := t.ask(ctx, request)
	if err != nil {
		return nil, err
	}
	var winners ranking
	for i, heat := range heats {
		ranked := rank(answers[request.Questions[i].ID], append(heat, noneOfThese))
		for _, b := range ranked[:min(len(ranked), heatWinners)] {
			if b.means != nothing && b.probability >= leastToGoOn {
				winners = append(winners, b)
			}
		}
	}
	return winners, nil
}

// searchHidden brings into view the controls that the model favours among those that did not fit.
func (t *turn) searchHidden(ctx context.Context) error {
	var offers []offer
	labels := t.labels(t.view.Hidden)
	for _, node := range t.view.Hidden {
		if own := t.allowed(t.onNode(node, labels[node])); len(own) > 0 {
			offers = append(offers, own[0])
		}
	}
	found, err := t.sweep(ctx, askSweep, offers)
	for _, o := range found {
		t.focus.Pinned[o.node] = true
	}
	t.swept = true
	return err
}
