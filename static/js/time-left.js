// "3 days left" goes on counting while the page is open, and a button appears when its time has come.
function count() {
  for (const time of document.querySelectorAll("time[data-left]")) {
    const minutes = (Date.parse(time.dateTime) - Date.now()) / 60_000;
    const [unit, size] = minutes >= 1440 ? ["day", 1440] : minutes >= 60 ? ["hour", 60] : ["minute", 1];
    const format = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit, unitDisplay: "long" });
    const left = format.format(Math.max(Math.floor(minutes / size), 1));
    const text = minutes < 0 ? time.dataset.passed : time.dataset.left.replace("{time}", left);
    if (time.textContent.replace(/\s/g, " ") !== text.replace(/\s/g, " ")) time.textContent = text;
  }
  for (const part of document.querySelectorAll("[data-hidden-until]")) {
    part.hidden = Date.now() < Date.parse(part.dataset.hiddenUntil);
  }
}

setInterval(count, 20_000);
// A phone stops the timers of a tab that is not shown.
for (const event of ["visibilitychange", "pageshow"]) addEventListener(event, count);
