#!/usr/bin/env node
// The npm package's command. It finds or builds jev, and tells `jev install` where npm got the package.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const packageDir = fileURLToPath(new URL('../..', import.meta.url));
const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
const binaries = path.join(packageDir, 'binaries');

/** @param {string} dir @returns {{ name: string, dependencies?: Record<string, string> }} */
const manifestIn = (dir) => JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'));

/** Gives the folder that npm installed this package into, and what it was asked for. A global install has neither. */
function request() {
  const dir = path.resolve(packageDir, '../..');
  const { name } = manifestIn(packageDir);
  const spec = fs.existsSync(path.join(dir, 'package.json')) ? manifestIn(dir).dependencies?.[name] : undefined;
  return { dir, name, spec };
}

/** @returns {string[]} */
function sourceFlag() {
  const { dir, name, spec } = request();
  if (spec?.startsWith('file:')) {
    const file = path.resolve(dir, spec.slice('file:'.length));
    return file.endsWith('.tgz') && fs.existsSync(file) ? ['--source', file] : [];
  }
  if (spec?.includes(':')) return ['--source', spec.startsWith('npm:') ? spec : `npm:${spec}`];
  // A version or a range: it came from a registry.
  return spec ? ['--source', `npm:${name}`] : [];
}

/** Spells out the short forms in which npm records addresses on well-known hosts. */
function gitSource() {
  const source = request()
    .spec?.replace(/^(github|gitlab):/, 'git+https://$1.com/')
    .replace(/^bitbucket:/, 'git+https://bitbucket.org/');
  if (!source || !/^git[+:]/.test(source)) {
    throw new Error('this package holds no binary: use `npx git+URL install`, or install.sh in a checkout');
  }
  return source.replace(/^git\+/, '');
}

/** @param {string} program @param {string[]} args @returns {number} */
function run(program, args) {
  const { error, status, signal } = spawnSync(program, args, { stdio: 'inherit' });
  if (error) throw new Error(`cannot run ${program}: ${error.message}`);
  return signal ? 128 + os.constants.signals[signal] : (status ?? 1);
}

/** npm leaves the lock file out of a package, so the build needs a checkout. @param {string[]} args */
function installFromGit(args) {
  const source = gitSource();
  const [address = source, ref = 'HEAD'] = source.split('#');
  const checkout = fs.mkdtempSync(path.join(os.tmpdir(), 'jev-source-'));
  /** @param {string[]} gitArgs */
  const git = (...gitArgs) => run('git', ['-C', checkout, ...gitArgs]);
  try {
    return (
      git('init', '--quiet') ||
      git('fetch', '--quiet', '--depth=1', '--', address, ref) ||
      git('checkout', '--quiet', 'FETCH_HEAD') ||
      run('sh', [path.join(checkout, 'install.sh'), '--source', source, ...args])
    );
  } finally {
    fs.rmSync(checkout, { recursive: true, force: true });
  }
}

/** @param {string[]} args */
function main(args) {
  const [command, ...rest] = args;
  if (!fs.existsSync(binaries)) {
    if (command !== 'install') throw new Error('from git, this package can only `install`; after that, run `jev`');
    return installFromGit(rest);
  }
  const binary = path.join(binaries, platform, 'jev');
  if (!fs.existsSync(binary)) {
    throw new Error(`this package has no binary for ${platform}, only for ${fs.readdirSync(binaries).join(', ')}`);
  }
  return run(binary, command === 'install' ? [command, ...sourceFlag(), ...rest] : args);
}

// An interrupt reaches the child too. Outliving it lets the checkout be deleted.
process.on('SIGINT', () => {});
try {
  process.exitCode = main(process.argv.slice(2));
} catch (error) {
  console.error(`jev: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
