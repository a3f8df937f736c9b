// The patient forms' requests and results, with copying and printing.
window.cdss = (() => {
  const same = (a, b) => String(a ?? "") === String(b ?? "");
  const UNREACHABLE = "The server did not answer. Check that it is running, and try again.";
  // By form: the values last asked about, for as long as the form still holds them.
  const questions = {};
  // By form: the values that its marks are about.
  const faults = {};

  function markField(id, message) {
    const field = document.getElementById(id);
    let note = field?.querySelector(".field-problem");
    if (!field || !(note || message)) return;
    if (message && !note) {
      note = Object.assign(document.createElement("p"), { className: "field-problem", id: `${id}-problem` });
      note.setAttribute("role", "alert");
      field.append(note);
    }
    if (!message) note?.remove();
    else if (note.textContent !== message) note.textContent = message;
    for (const input of field.querySelectorAll("input, textarea")) {
      input.setAttribute("aria-invalid", Boolean(message));
      if (message) input.setAttribute("aria-describedby", note.id);
      else input.removeAttribute("aria-describedby");
    }
  }

  const place = (id) => document.getElementById(id)?.querySelector(".answer");

  // `values` holds each field, then for each task its model and, unless fixed, its threshold.
  function filledForm(form, values, everyone) {
    const settings = values.slice(form.fields.length);
    return {
      texts: Object.fromEntries(form.fields.map((name, i) => [name, String(values[i] ?? "")])),
      picks: form.picks.map(({ task, percent }) => ({ task, model: settings.shift(), percent: percent ?? settings.shift() })),
      everyone,
    };
  }

  async function request(body) {
    const headers = { "Content-Type": "application/json" };
    try {
      return await (await fetch("answers", { method: "POST", headers, body: JSON.stringify(body) })).json();
    } catch {
      return { error: UNREACHABLE };
    }
  }

  async function ask(form, values, everyone) {
    const question = (questions[form.id] = { values });
    for (let first = true; questions[form.id] === question; first = false) {
      const answer = await request(filledForm(form, values, everyone));
      if (questions[form.id] !== question || !place(form.id)) return;
      show(form, values, answer);
      if (first) reveal(form.id);
      if (!answer.waiting) return;
      await new Promise((resume) => setTimeout(resume, 500));
    }
  }

  function show(form, values, { html, error, problems = {} }) {
    if (error) place(form.id).replaceChildren(Object.assign(document.createElement("p"), { className: "field-problem", textContent: error }));
    else place(form.id).innerHTML = html;
    faults[form.id] = values;
    for (const name of form.fields) markField(`${form.id}-${name}`, Object.hasOwn(problems, name) ? problems[name] : "");
  }

  function withdraw(id) {
    delete questions[id];
    place(id)?.replaceChildren();
  }

  // An edit removes the result, and the mark of the field that was edited.
  function edited(form, values) {
    if (!questions[form.id]?.values.every((value, i) => same(value, values[i]))) withdraw(form.id);
    form.fields.forEach((name, i) => {
      if (faults[form.id] && !same(values[i], faults[form.id][i])) markField(`${form.id}-${name}`, "");
    });
  }

  function forget(id) {
    withdraw(id);
    delete faults[id];
    document.getElementById(id).querySelectorAll(".field-problem").forEach((note) => markField(note.parentNode.id, ""));
  }

  // The button stands below a long form, so the result or the first fault may be out of sight.
  function reveal(id) {
    const root = document.getElementById(id);
    const target = root.querySelector(".field-problem")?.parentNode ?? place(id);
    const { top } = target.getBoundingClientRect();
    if (top < 0 || top > innerHeight - 200) target.scrollIntoView({ block: "start" });
  }

  async function copy(card, button) {
    const note = card.querySelector(".note");
    try {
      await navigator.clipboard.writeText(note.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers offer no clipboard over plain HTTP, except on loopback.
      note.parentNode.open = true;
      getSelection().selectAllChildren(note);
      button.textContent = "Selected: press Ctrl+C";
    }
  }

  function printCard(card) {
    document.getElementById("cdss-print")?.remove();
    const sheet = Object.assign(document.createElement("div"), { id: "cdss-print" });
    sheet.append(card.cloneNode(true));
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    print();
  }

  document.addEventListener("click", ({ target }) => {
    const card = target.closest?.(".result");
    if (card && target.dataset.action === "copy") copy(card, target);
    if (card && target.dataset.action === "print") printCard(card);
  });

  // Gradio names its drop zone otherwise than it labels it, which defeats voice control.
  new MutationObserver(() => {
    document.querySelectorAll("button.upload-container[aria-label]").forEach((zone) => zone.removeAttribute("aria-label"));
  }).observe(document.documentElement, { childList: true, subtree: true });

  // Once a sign-in has expired, leave the page, and with it the patient's values.
  const plainFetch = window.fetch;
  window.fetch = async (...args) => {
    const response = await plainFetch(...args);
    if (response.status === 401) location.replace("login");
    return response;
  };

  return {
    calculate: (form, values) => void ask(form, values, false),
    compare: (form, values) => void ask(form, values, true),
    edited,
    forget,
  };
})();
