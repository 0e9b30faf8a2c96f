package installer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"jevbrowser/host/config"
	"jevbrowser/installer/probe"
)

const shownLogBytes = 2000

// validate runs a binary's MCP server and service in a home of their own. They get a copy of the user's task
// store, since a release that cannot open it would be of no use.
func (r Runtime) validate(ctx context.Context, binary string) error {
	home, err := os.MkdirTemp("", "jev-validate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	trial := Runtime{config.DataDir(home)}
	for _, suffix := range []string{"", "-wal"} {
		if err := copyFile(trial.Data.Database()+suffix, r.Data.Database()+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot copy the task store for a trial: %w", err)
		}
	}
	_, err = probe.MCP(ctx, binary, []string{"HOME=" + home, "JEV_DATA_DIR=" + home, "PATH=" + os.Getenv("PATH")})
	stopErr := trial.Service().Stop(context.WithoutCancel(ctx))
	if log, _ := os.ReadFile(trial.Data.Log()); err != nil && len(log) > 0 {
		err = fmt.Errorf("its service says: %.*s", shownLogBytes, log)
	}
	if err != nil {
		return fmt.Errorf("the release does not work: %w", err)
	}
	return stopErr
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
