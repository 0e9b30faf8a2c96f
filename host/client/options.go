package client

import (
	"fmt"
	"strconv"

	"jevbrowser/host/config"
	"jevbrowser/host/provider"
	"jevbrowser/host/provider/textmodel"
	"jevbrowser/schemas"
)

// The variables that set the options of the loop.
const (
	SieveVariable          = "JEV_CONTEXT_SIEVE"
	SieveThresholdVariable = "JEV_CONTEXT_THRESHOLD"
	SieveBlocksVariable    = "JEV_MAX_CONTEXT_BLOCKS"
	CheckActionsVariable   = "JEV_CHECK_ACTIONS"
	TextModelVariable      = "JEV_USE_TEXT_MODEL"
)

const maxSieveBlocks = 80

func loopOptions(get func(string) string) (options schemas.LoopOptions, err error) {
	var writes bool
	for name, on := range map[string]*bool{SieveVariable: &options.Sieve, CheckActionsVariable: &options.CheckActions, TextModelVariable: &writes} {
		if *on, err = config.ParseSwitch(name, get(name)); err != nil {
			return options, err
		}
	}
	if text := get(SieveThresholdVariable); text != "" {
		threshold, err := config.ParseConfidence(SieveThresholdVariable+" (--context-threshold)", text)
		if err != nil {
			return options, err
		}
		options.SieveThreshold = &threshold
	}
	if text := get(SieveBlocksVariable); text != "" {
		if options.SieveBlocks, err = strconv.Atoi(text); err != nil || options.SieveBlocks < 1 || options.SieveBlocks > maxSieveBlocks {
			return options, fmt.Errorf("%s (--max-context-blocks) is %q: set a whole number from 1 to %d", SieveBlocksVariable, text, maxSieveBlocks)
		}
	}
	if writes {
		if options.TextModel, err = provider.ResolveText(get); err == nil && options.TextModel.URL == "" {
			err = textmodel.ErrNotConfigured
		}
	}
	return options, err
}
