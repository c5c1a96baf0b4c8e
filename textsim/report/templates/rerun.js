// The screen that tries other thresholds, and gives the command that applies the answers.
function barLine(label, value, most, ...figures) {
  const fill = element("div");
  fill.style.width = `${(100 * value) / Math.max(most, 1)}%`;
  return element("tr", element("th", label), element("td.bar", fill), figures.map((figure) => element("td", figure)));
}

function showCharts() {
  const most = Math.max(...result.histogram.map(([, , pairs]) => pairs));
  byId("histogram").replaceChildren(...result.histogram.map(([low, high, pairs]) => barLine(`${low} to ${high}`, pairs, most, number(pairs))));
  const lines = result.outcomes.map(([threshold, rows, isExact]) => {
    const choose = Object.assign(button(`${threshold}`, () => ((byId("threshold").value = threshold), showCommand())), { value: threshold });
    const figure = isExact ? number(rows) : `≈ ${number(Number(rows.toPrecision(3)))}`;
    const line = barLine(choose, rows, Math.max(...result.outcomes.map((each) => each[1])), figure);
    line.classList.toggle("chosen", threshold === DATA.threshold);
    return line;
  });
  byId("thresholds").replaceChildren(...lines);
  const hasEstimates = result.outcomes.some(([, , isExact]) => !isExact);
  byId("estimates").textContent = !lines.length ? "These are being worked out." : hasEstimates ? "≈ marks an estimate. Run again at that threshold for the exact count." : "";
}

function showCommand() {
  const typed = byId("threshold").value.trim().replace(",", "."), threshold = typed ? Number(typed) : NaN;
  const isUsable = threshold <= 1 && (threshold > 0 || (threshold === 0 && (isMatch || !hasThreshold)));
  const isApplied = answers.size === applied.size && [...answers.values()].every(([left, right, same]) => answerOn(left, right, applied) === same);
  const form = !answers.size ? "none" : isApplied || DATA.state ? "unchanged" : "changed";
  const command = DATA.rerun.commands[byId("shell").value];
  const option = threshold === DATA.threshold ? command.own_threshold : `${command.threshold}${threshold || command.any_score}`;
  const advice = `A threshold is a number ${isMatch ? "from 0" : "above 0, up"} to 1, such as 0.8.`;
  byId("command").textContent = isUsable ? command[form].join(option) : advice;
  byId("command").className = isUsable ? "" : "bad";
  Object.assign(byId("copy"), { textContent: "Copy", disabled: !isUsable });
  byId("move").hidden = form !== "changed";
}

byId("copy").onclick = async () => {
  getSelection().selectAllChildren(byId("command")); // to be copied by hand, if the clipboard is closed to the page
  const isCopied = await navigator.clipboard?.writeText(byId("command").textContent).then(() => true, () => false);
  byId("copy").textContent = isCopied ? "Copied" : "Selected";
};
if (/Windows/.test(navigator.userAgent) && DATA.rerun.commands.PowerShell) byId("shell").value = "PowerShell";
for (const id of ["threshold", "shell"]) byId(id).addEventListener("input", showCommand);
