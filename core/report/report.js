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
  const wrongLabels = (element) => [...element.querySelectorAll(".wrong b")].map((b) => b.textContent);
  const label = document.createElement("select");
  fill(label, ["any label", ...distinct(wrongLabels(list)).sort()]);
  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Find a word" });
  const folded = (text) => text.normalize().toLowerCase();
  addMenus(list, { label, search }, () => {
    for (const item of list.children) {
      const hasLabel = label.selectedIndex === 0 || wrongLabels(item).includes(label.value);
      item.hidden = !hasLabel || !folded(item.querySelector("p").textContent).includes(folded(search.value));
    }
  });
}

const panels = [...document.querySelectorAll(".panel")];
if (panels.length > 0) addPanelMenus(panels);
document.querySelectorAll(".mistakes").forEach(addFilters);
