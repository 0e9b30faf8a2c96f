package soak

import "time"

func init() {
	faults = append(faults, fault{name: "disk full", whole: true, strike: func(s *soak, _ string) error {
		free, err := s.jev.FillDisk(s.t.Context())
		if err != nil {
			return err
		}
		time.Sleep(lasting)
		return free()
	}})
}
