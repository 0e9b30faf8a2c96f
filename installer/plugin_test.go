package installer_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"jevbrowser/host/decide/steps"
	"jevbrowser/host/verify"
	"jevbrowser/schemas"
)

const skillFile = "plugin/skills/jev-browser/SKILL.md"

func TestSkillCoversEveryHandBackOpAndCheck(t *testing.T) {
	skill := read(t, skillFile)
	declared := regexp.MustCompile(`(?m)^\t(?:\w+ +Reason|Check\w+) += "(\w+)"`).
		FindAllStringSubmatch(read(t, "../schemas/result.go")+read(t, "../schemas/task.go"), -1)
	require.Greater(t, len(declared), 30)
	for _, name := range declared {
		assert.True(t, strings.Contains(skill, "`"+name[1]+"`"), "%s does not teach %s", skillFile, name[1])
	}
	for _, op := range schemas.StepOps {
		assert.True(t, strings.Contains(skill, "`"+string(op)+"`"), "%s does not teach %s", skillFile, op)
	}
}

func TestSkillExamplesAreValid(t *testing.T) {
	examples := regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(read(t, skillFile), -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		var spec schemas.Spec
		decoder := json.NewDecoder(strings.NewReader(example[1]))
		decoder.DisallowUnknownFields()
		require.NoError(t, decoder.Decode(&spec))
		require.NoError(t, steps.Validate(spec.Steps))
		for _, check := range spec.Checks {
			require.NoError(t, verify.Validate(check))
		}
	}
}

func TestManifestsCarryTheVersion(t *testing.T) {
	for _, manifest := range []string{
		"plugin/.claude-plugin/plugin.json", "plugin/.codex-plugin/plugin.json", "../package.json", "../extension/static/manifest.json",
	} {
		require.Equal(t, schemas.Version, gjson.Get(read(t, manifest), "version").String(), manifest)
	}
}
