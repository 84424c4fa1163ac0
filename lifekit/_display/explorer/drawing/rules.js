// The Rule field and its menu.

import { element, named, onCommit, optionGroup } from "../controls/dom.js";

const GRIDS = { "Infinite grid": "", "Torus, 60 × 30": ":T60,30", "Walls, 60 × 30": ":P60,30" };

export function withoutGrid(rule) {
  return rule.split(":")[0];
}

export class RuleField {
  #rule = "";

  /** `change(text)` is called with a rule that was typed or chosen. */
  constructor(change) {
    const tip = "Type a rule, such as B36/S23, HighLife, B2/S34H or B3/S23:T60,40";
    this.field = element("input", "lk-field lk-rule-field", {
      ...named("Rule", tip),
      spellcheck: false,
      autocapitalize: "off",
      autocorrect: "off",
    });
    onCommit(this.field, change);
    this.field.addEventListener("blur", () => this.show(this.#rule));
    const about = named("Choose a rule", "Choose a rule or a grid");
    this.menu = element("select", "lk-field lk-rules", about);
    this.menu.addEventListener("change", () => {
      const table = withoutGrid(this.#rule);
      const grid = this.#rule.slice(table.length);
      const { value } = this.menu;
      change(Object.values(GRIDS).includes(value) ? table + value : value + grid);
      this.menu.selectedIndex = -1;
    });
    const word = element("span", "lk-word", "Rule");
    this.node = element("div", "lk-group lk-combo", word, this.field, this.menu);
  }

  fill(rules) {
    const entries = Object.entries(rules).map(([name, rule]) => [`${name} (${rule})`, rule]);
    this.menu.append(optionGroup("Grid", Object.entries(GRIDS)), optionGroup("Rule", entries));
    this.menu.selectedIndex = -1;
  }

  show(rule) {
    this.#rule = rule;
    if (document.activeElement !== this.field) this.field.value = rule;
  }
}
