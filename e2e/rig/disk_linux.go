package rig

import (
	"context"

	"golang.org/x/sys/unix"
)

// FillDisk makes every write to a file fail in the running service, as on a full disk, until free is called.
func (r *Rig) FillDisk(ctx context.Context) (free func() error, err error) {
	service, err := r.Start(ctx)
	if err != nil {
		return nil, err
	}
	var usual unix.Rlimit
	if err := unix.Prlimit(service.PID, unix.RLIMIT_FSIZE, nil, &usual); err != nil {
		return nil, err
	}
	free = func() error { return unix.Prlimit(service.PID, unix.RLIMIT_FSIZE, &usual, nil) }
	return free, unix.Prlimit(service.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil)
}
