// Ruby, PHP and Bash.
import { stringOf, valueAt } from "../../index/manifest.ts";
import { folderOf, joinPath, pathFrom } from "../../index/paths.ts";
import { argumentFrom, type Runner } from "./runner.ts";

const PHP_PROGRAMS: [requirement: string, program: string][] = [
  ["pestphp/pest", "pest"],
  ["phpunit/phpunit", "phpunit"],
  ["symfony/phpunit-bridge", "simple-phpunit"],
];

export const rubyTests: Runner = (tree) => (path) => {
  // A gem inside a larger repository has its own spec or test folder, and is run from above that.
  const folder = /^(?:(.*?)\/)??(?:spec|test)\//.exec(path)?.[1] ?? "";
  const has = (name: string): boolean => tree.exists(joinPath(folder, name));
  const gemfile = tree.nearest(folder, "Gemfile");
  const bundled = gemfile ? ["bundle", "exec"] : [];
  const file = argumentFrom(folder, path);
  const isSpec = path.endsWith("_spec.rb");
  const usesRspec =
    has(".rspec") || /\bRSpec\b/.test(tree.text(path)) || /["']rspec/.test(gemfile ? tree.text(gemfile) : "");
  if (isSpec && usesRspec) {
    return { folder, program: has("bin/rspec") ? ["bin/rspec"] : [...bundled, "rspec"], selectors: [file] };
  }
  if (!/(_test|(^|\/)test_(?!helper\.)[^/]*)\.rb$/.test(path)) return undefined;
  if (has("bin/rails")) return { folder, program: ["bin/rails", "test"], selectors: [file] };
  if (!/^[ \t]*(def test_|(test|it|describe|should)[ (])/m.test(tree.text(path))) return undefined;
  // Ruby runs one file and takes the rest for its arguments.
  return { folder, program: [...bundled, "ruby", "-Ilib", "-Itest", file], selectors: [] };
};

export const phpTests: Runner = (tree) => (path) => {
  const config = tree.nearest(folderOf(path), "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml");
  const manifestPath = tree.nearest(folderOf(config ?? path), "composer.json");
  if (!manifestPath || !path.endsWith("Test.php") || /^abstract class /m.test(tree.text(path))) return undefined;
  const manifest = tree.json(manifestPath);
  const folder = folderOf(manifestPath);
  const name = PHP_PROGRAMS.find(([requirement]) =>
    ["require-dev", "require"].some((section) => valueAt(manifest, section, requirement)),
  )?.[1];
  if (!name) return undefined;
  const binaries = stringOf(valueAt(manifest, "config", "bin-dir")) ?? "vendor/bin";
  const configured = config && folderOf(config) !== folder ? ["-c", `./${pathFrom(folder, config)}`] : [];
  // PHPUnit 9 and older run only the first path that they are given.
  const program = [`./${joinPath(binaries, name)}`, ...configured, argumentFrom(folder, path)];
  return { folder, program, selectors: [] };
};

export const batsTests: Runner = (tree) => (path) => {
  const copies = ["test/bats/bin/bats", "tests/bats/bin/bats", "node_modules/.bin/bats"];
  return { folder: "", program: [copies.find(tree.exists) ?? "bats"], selectors: [argumentFrom("", path)] };
};
