// Menus that show one panel of details at a time and filter its errors. Without this script, the
// page shows everything.
"use strict";

const distinct = (values) => [...new Set(values)];

function fill(select, values) {
  const chosen = select.value;
  select.replaceChildren(...values.map((value) => new Option(value, value)));
  if (values.includes(chosen)) select.value = chosen;
}

function addMenus(before, controls, update) {
  const menus = document.createElement("div");
  menus.className = "menus";
  for (const [name, control] of Object.entries(controls)) control.ariaLabel = name;
  menus.append(...Object.values(controls));
  menus.addEventListener("input", update);
  before.before(menus);
  update();
}

function addPanelMenus(panels) {
  const task = document.createElement("select");
  const variant = document.createElement("select");
  fill(task, distinct(panels.map((panel) => panel.dataset.task)));
  task.selectedIndex = task.length - 1; // a pipeline's last layer is usually its aim
  addMenus(panels[0], { task, variant }, () => {
    const offered = panels.filter((panel) => panel.dataset.task === task.value);
    fill(variant, offered.map((panel) => panel.dataset.variant));
    for (const panel of panels) panel.hidden = panel !== offered[variant.selectedIndex];
  });
}

function addFilters(list) {
  const items = [...list.children];
  const valuesOf = {
    layer: (item) => [item.dataset.layer],
    kind: (item) => [item.dataset.kind],
    label: (item) => [...item.querySelectorAll(".wrong b")].map((b) => b.textContent),
  };
  const menus = {};
  for (const [name, read] of Object.entries(valuesOf)) {
    const values = distinct(items.flatMap(read)).filter(Boolean).sort();
    if (values.length > 1) fill((menus[name] = document.createElement("select")), [`any ${name}`, ...values]);
  }
  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Find a word" });
  const count = document.createElement("output");
  const folded = (text) => text.normalize().toLowerCase();
  const passes = (item) =>
    Object.entries(menus).every(([name, menu]) => menu.selectedIndex === 0 || valuesOf[name](item).includes(menu.value)) &&
    folded(item.querySelector("p").textContent).includes(folded(search.value));
  addMenus(list, { ...menus, search, count }, () => {
    for (const item of items) item.hidden = !passes(item);
    count.value = `${items.filter((item) => !item.hidden).length} of ${items.length}`;
  });
}

const panels = [...document.querySelectorAll(".panel")];
if (panels.length > 0) addPanelMenus(panels);
document.querySelectorAll(".mistakes").forEach(addFilters);
