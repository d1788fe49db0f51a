// In each language: a call through `this`, a constructed value and a typed parameter, across files; and a base.
import { expect, test } from "bun:test";
import { repository } from "../support/sandbox.ts";
import { edgesOf } from "./support.ts";

const FILES = {
  "java/src/main/java/shop/db/Store.java":
    "package shop.db;\npublic class Store { public Row load() { return null; } public void save() {} }",
  "java/src/main/java/shop/db/Row.java": "package shop.db;\npublic class Row { public void touch() {} }",
  "java/src/main/java/shop/Job.java": "package shop;\npublic interface Job { void run(); }",
  "java/src/main/java/shop/Cart.java": `package shop;
import shop.db.Store;
public class Cart implements Job {
  private Store store;
  public void run() { check(new Store()); store.save(); }
  void check(Store given) { var row = given.load(); row.touch(); }
}`,
  "kotlin/src/main/kotlin/shop/db/Store.kt":
    "package shop.db\nopen class Store {\n  fun save() {}\n  fun load() {}\n}\n",
  "kotlin/src/main/kotlin/shop/Cart.kt": `package shop
import shop.db.Store as Db
class Cart(val db: Db) : Db() {
  fun run() {
    val made = Db()
    made.load()
    check()
  }
  fun check() {
    db.save()
  }
}
`,
  "scala/Store.scala": "class Store { def save(): Unit = {} }",
  "scala/Cart.scala":
    "class Cart extends Store {\n  def run(store: Store): Unit = { store.save(); check() }\n  def check(): Unit = {}\n}",
  "cs/Db/Store.cs": "namespace Shop.Db;\npublic class Store { public void Save() {} public void Load() {} }",
  "cs/Web/Cart.cs": `using Shop.Db;
namespace Shop.Web {
  public class Cart : Store {
    private readonly Store _store;
    public void Run() { this.Check(); _store.Save(); }
    void Check() { var made = new Store(); made.Load(); }
  }
}`,
  "rust/Cargo.toml": '[package]\nname = "shop"\n',
  "rust/src/lib.rs": "mod cart;\nmod store;\npub trait Job { fn run(&self); }\n",
  "rust/src/store.rs":
    "pub struct Store;\nimpl Store {\n  pub fn new() -> Self { Store }\n  pub fn save(&self) {}\n  pub fn load(&self) {}\n}\npub fn open() {}\n",
  "rust/src/cart.rs": `use crate::store::{self, Store as Db};
use crate::Job;
pub struct Cart { db: Db }
impl Cart { fn check(&self) { let made = Db::new(); assert!(made.load()); store::open(); } }
impl Job for Cart { fn run(&self) { self.db.save(); self.check(); } }
`,
  "c/ring.h": "int ring_push(int value);\n",
  "c/ring.c": '#include "ring.h"\nint ring_push(int value) { return value; }\n',
  "c/main.c": '#include "ring.h"\nint main(void) { return ring_push(1); }\n',
  "cpp/store.hpp": "class Store {\n public:\n  void save();\n  void load();\n};\n",
  "cpp/store.cpp": '#include "store.hpp"\nvoid Store::save() { load(); }\n',
  "cpp/cart.cpp": '#include "store.hpp"\nclass Cart : public Store {};\nvoid run(Store *store) { store->save(); }\n',
  "ruby/lib/store.rb": "class Store\n  def save; end\n  def load_all; end\nend\n",
  "ruby/lib/cart.rb": `require_relative "store"
class Cart < Store
  def initialize
    @store = Store.new
  end
  def run
    @store.save
    load_all
  end
end
`,
  "php/composer.json": '{"autoload":{"psr-4":{"Shop\\\\":"src/"}}}',
  "php/src/Db/Store.php": "<?php\nnamespace Shop\\Db;\nclass Store { function save() {} static function open() {} }",
  "php/src/Cart.php": `<?php
namespace Shop;
use Shop\\Db\\Store;
class Cart extends Store {
  private Store $store;
  function run() { $this->store->save(); $this->check(); }
  function check() { Store::open(); }
}`,
  "swift/Store.swift": "class Store {\n  func save() {}\n}\nextension Store {\n  func load() {}\n}\n",
  "swift/Cart.swift": "class Cart: Store {\n  func run(store: Store) {\n    store.save()\n    self.load()\n  }\n}\n",
  "sh/lib.sh": "announce() { echo hi; }\n",
  "sh/run.sh": 'source "$(dirname "$0")/lib.sh"\nmain() { announce; }\n',
  "vue/store.ts": "export function save() {}\n",
  "vue/Cart.vue":
    '<template><p/></template>\n<script setup lang="ts">\nimport { save } from "./store";\nfunction run() { save(); }\n</script>\n',
  "nb/store.py": "def save(): pass\n",
  "nb/cart.ipynb": JSON.stringify({
    cells: [{ cell_type: "code", source: ["%time 1\n", "from store import save\n", "def run(): save()"] }],
  }),
};

const EXPECTED = {
  java: [
    "Cart implements Job",
    "Cart.run implements Job.run",
    "Cart.run calls Cart.check",
    "Cart.run calls Store",
    "Cart.run calls Store.save",
    "Cart.check calls Store.load",
    "Cart.check calls Row.touch",
  ],
  kotlin: [
    "Cart inherits Store",
    "Cart.run calls Store",
    "Cart.run calls Store.load",
    "Cart.run calls Cart.check",
    "Cart.check calls Store.save",
  ],
  scala: ["Cart inherits Store", "Cart.run calls Store.save", "Cart.run calls Cart.check"],
  cs: [
    "Shop.Web.Cart inherits Store",
    "Shop.Web.Cart.Run calls Shop.Web.Cart.Check",
    "Shop.Web.Cart.Run calls Store.Save",
    "Shop.Web.Cart.Check calls Store",
    "Shop.Web.Cart.Check calls Store.Load",
  ],
  rust: [
    "Cart implements Job",
    "Cart.run implements Job.run",
    "Cart.run calls Store.save",
    "Cart.run calls Cart.check",
    "Cart.check calls Store.new",
    "Cart.check calls Store.load",
    "Cart.check calls open",
  ],
  c: ["main calls ring_push", "ring_push implements ring_push"],
  cpp: [
    "Cart inherits Store",
    "run calls Store.save",
    "Store.save calls Store.load",
    "Store.save implements Store.save",
  ],
  ruby: [
    "Cart inherits Store",
    "Cart.initialize calls Store",
    "Cart.run calls Store.save",
    "Cart.run calls Store.load_all",
  ],
  php: ["Cart inherits Store", "Cart.run calls Store.save", "Cart.run calls Cart.check", "Cart.check calls Store.open"],
  swift: ["Cart inherits Store", "Cart.run calls Store.save", "Cart.run calls Store.load"],
  sh: ["main calls announce"],
  vue: ["run calls save"],
  nb: ["run calls save"],
};

test.each(Object.entries(EXPECTED))("%s", (folder, expected) => {
  const own = Object.entries(FILES).filter(([path]) => path.startsWith(`${folder}/`));
  const sandbox = repository(Object.fromEntries(own));
  expect(edgesOf(sandbox, "calls", "inherits", "implements")).toEqual(expected.toSorted());
});

test("in a subtype, the name of its base is that type and not its constructor", () => {
  const sandbox = repository({
    "Item.java": "class Item { Item() {} void save() {} }\n",
    "Folder.java": "class Folder extends Item { void add(Item child) { child.save(); } }\n",
  });
  expect(edgesOf(sandbox, "calls", "references", "inherits")).toEqual([
    "Folder inherits Item",
    "Folder.add calls Item.save",
    "Folder.add references Item",
  ]);
});

test("in C#, parameters and properties have their declared type", () => {
  const sandbox = repository({
    "Item.cs": "class Item { public void Save() {} public void Load() {} }\n",
    "Box.cs": "class Box {\n  Item First { get; set; }\n  void Add(Item child) { child.Save(); First.Load(); }\n}\n",
  });
  expect(edgesOf(sandbox, "calls")).toEqual(["Box.Add calls Item.Load", "Box.Add calls Item.Save"]);
});
