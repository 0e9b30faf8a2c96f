package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"jevbrowser/extension"
	"jevbrowser/installer/probe"
	"jevbrowser/schemas"
)

// connectWait gives an extension time to find a service that has only just started.
const connectWait = 5 * time.Second

func (e examination) mcp(ctx context.Context) *schemas.ServiceInfo {
	status, err := probe.MCP(ctx, e.runtime.Launcher(), os.Environ())
	if err != nil {
		e.fail("MCP server", err.Error(), "read "+e.runtime.Data.Log()+"; after an update, run `jev rollback`")
		return nil
	}
	e.pass("MCP server", "it answers and lists its tools")
	return &status.Service
}

// service says whether the service is the current release's.
func (e examination) service(service schemas.ServiceInfo) bool {
	if !e.runtime.IsCurrent(service.Program) {
		e.note("service", "it runs "+service.Program+", not the current release", "run `jev service restart`")
		return false
	}
	return e.pass("service", fmt.Sprintf("process %d", service.PID))
}

// hosts says whether any browser can reach the service.
func (e examination) hosts(ctx context.Context) bool {
	const link = "native host"
	settings, err := e.runtime.Settings()
	if err != nil {
		return e.fail(link, err.Error(), reinstall)
	}
	browsers := settings.Browsers()
	if len(browsers) == 0 {
		return e.fail(link, "no browser's user folder was found", "start Chrome once, then "+reinstall+" (--browser-dir names an unusual folder)")
	}
	registered := false
	for _, browser := range browsers {
		manifest, _ := browser.Manifest() // a damaged one has the same fix
		if manifest.Path != e.runtime.Launcher() || !slices.Contains(manifest.AllowedOrigins, extension.Origin+"/") {
			e.fail(browser.Name, "its host manifest is missing, or is for another installation", reinstall)
			continue
		}
		registered = e.pass(browser.Name, "host manifest")
	}
	if _, err := probe.NativeHost(ctx, e.runtime.Launcher(), os.Environ()); err != nil {
		return e.fail(link, err.Error(), reinstall)
	}
	return e.pass(link, "it hands out the service's address") && registered
}

func (e examination) extensionFiles() bool {
	const link = "extension files"
	if e.runtime.ExtensionIsCurrent() {
		return e.pass(link, e.runtime.Data.Extension())
	}
	return e.fail(link, e.runtime.Data.Extension()+" does not hold the current release's", reinstall)
}

func (e examination) roundTrip(ctx context.Context) {
	const link = "extension"
	pongs, err := e.ping(ctx)
	load := "at chrome://extensions turn on Developer mode, press \"Load unpacked\" and choose " + e.runtime.Data.Extension()
	switch {
	case err != nil:
		e.fail(link, err.Error(), "run `jev service restart`")
	case len(pongs) == 0:
		e.fail(link, "no browser is connected", "start Chrome; "+load+". If it is loaded, open its side panel and press Connect")
	}
	for _, pong := range pongs {
		switch name := pong.Profile.Name; {
		case pong.Error != "":
			e.fail(link, name+" does not answer: "+pong.Error, "reload JEV Browser at chrome://extensions")
		case pong.Profile.Outdated:
			e.fail(link, name+" runs another build, from another folder", "remove it there; then "+load)
		default:
			e.pass(link, fmt.Sprintf("%s answered in %.0f ms", name, pong.Ms))
		}
	}
}

func (e examination) ping(ctx context.Context) ([]schemas.Pong, error) {
	service := e.runtime.Service()
	request := schemas.StatusRequest{Limit: 1}
	for deadline := time.Now().Add(connectWait); time.Now().Before(deadline); {
		request.WaitMs = int(time.Until(deadline).Milliseconds()) + 1
		status, err := service.Status(ctx, request)
		if err != nil {
			return nil, err
		}
		if status.Extension.Connected {
			break
		}
		request.After = status.Revision
	}
	return service.Ping(ctx)
}
