// Sends what a student does, and shows the parts of the page that come back. It judges nothing.

const element = (id) => document.getElementById(id);
const addressed = () => new URLSearchParams(`place=${location.hash.slice(1)}`).get("place");
const PREVIEW_PAUSE = 200; // milliseconds without a key, before a draft is typeset
const OFFLINE = "The classroom does not answer. Your work so far is saved; try again in a moment.";

async function post(path, fields) {
  const request = { method: "POST", body: JSON.stringify(fields) };
  const answer = await fetch(path, request).then((response) => response.json(), () => null);
  return answer ?? { error: OFFLINE };
}

function showError(text) {
  const note = Object.assign(document.createElement("div"), { className: "error" });
  note.textContent = text;
  element("reply").replaceChildren(note);
}

async function join(event) {
  event.preventDefault();
  const progress = await element("file").files[0]?.text();
  const answer = await post(location.pathname, { name: element("name").value, progress });
  if (answer.error) showError(answer.error);
  else location.replace("/");
}

function runTutor() {
  const box = element("answer");
  const drafts = new Map(); // what was typed at each position, and not accepted
  let shown = {};
  let queue = Promise.resolve(); // requests go one at a time, in order
  let waiting = 0;
  let previewTimer;

  const enqueue = (job) => (queue = queue.then(job).catch(() => showError(OFFLINE)));

  function act(what, text) {
    if (waiting && what === "answer") return; // a second Enter must not answer the next question
    element("tutor").ariaBusy = String(++waiting > 0);
    enqueue(async () => {
      try {
        const view = await post("/act", { do: what, text, position: shown.position });
        if (view.error) showError(view.error);
        else show(view, what, text);
      } finally {
        element("tutor").ariaBusy = String(--waiting > 0);
      }
    });
  }

  function show(view, what, text) {
    element("reply").innerHTML = view.reply;
    if (view.stage === undefined) return;
    const focused = document.activeElement.id;
    const arrived = view.place !== shown.place;
    const moved = view.position !== shown.position;
    const ticked = moved ? [] : [...document.querySelectorAll("#stage :checked")];
    const unfolded = element("key")?.open;

    const declined = ["wrong", "error", "unknown"].includes(view.kind);
    if (what === "answer" && !declined && box.value === text) box.value = "";
    drafts.set(shown.position, box.value);
    // Within one proof, a line that is being written outlasts an undo.
    const writing = !arrived && !view.place.endsWith("/read") && box.value;
    if (moved && !writing) box.value = drafts.get(view.position) ?? view.draft;

    element("stage").innerHTML = view.stage;
    element("moves").innerHTML = view.moves;
    element("how").textContent = view.how;
    element("entry").hidden = !view.how;
    document.title = view.title;
    for (const { id } of ticked) if (element(id)) element(id).checked = true;
    if (unfolded && element("key")) element("key").open = true;
    if (addressed() !== view.place) {
      history[what === "go" ? "replaceState" : "pushState"](null, "", `#${view.place}`);
    }
    shown = view;
    element("tutor").dataset.place = view.place;
    focus(focused, arrived, moved);
    preview();
  }

  function focus(before, arrived, moved) {
    const typing = shown.how ? box : null;
    const kept = !arrived && element(before)?.offsetParent ? element(before) : null;
    const choice = document.querySelector("#stage .task :is(button, input)");
    const first = typing ?? (moved ? choice : null);
    const target = first ?? kept ?? choice ?? element("next") ?? element("suggestion");
    target?.focus({ preventScroll: true });
    if (arrived) return scrollTo(0, 0);
    const choosing = target?.closest(".task") && ["partly", "wrong", "moved"].includes(shown.kind);
    if (!choosing) element("moves").scrollIntoView({ block: "nearest" });
    (shown.reply && !choosing ? element("reply") : target)?.scrollIntoView({ block: "nearest" });
  }

  function preview(edited) {
    clearTimeout(previewTimer);
    box.style.height = "auto";
    if (box.value) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
    if (!box.value) element("preview").replaceChildren();
    if (!shown.how || (!box.value && !edited)) return;
    const typeset = async () => {
      const text = box.value;
      const answer = await post("/act", { do: "preview", text, position: shown.position });
      if (text === box.value) element("preview").innerHTML = answer.preview ?? "";
    };
    previewTimer = setTimeout(() => enqueue(typeset), PREVIEW_PAUSE);
  }

  box.addEventListener("input", preview);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const labels = new FormData(event.target).getAll("choice").join(" ");
    act("answer", event.target.id === "entry" ? box.value : labels || "none");
  });
  document.addEventListener("click", (event) => {
    const { move, answer } = event.target.closest("button")?.dataset ?? {};
    if (move) act("move", move);
    if (answer) act("answer", answer);
  });
  element("leave").addEventListener("click", async () => {
    if (!confirm("You will need your personal link to come back. Sign out?")) return;
    await post("/leave", {});
    location.replace("/");
  });
  const follow = () => act("go", addressed());
  addEventListener("hashchange", follow);
  follow();
}

element("join")?.addEventListener("submit", join);
if (element("tutor")) runTutor();
