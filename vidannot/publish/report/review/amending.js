// Amending what the scan found: cuts, missed faces and people, and notes. And playable copies.
"use strict";

const input = $("[data-input]")?.dataset.input;

/** Let the user drag a box over `area`. It gives x, y, width and height, as fractions. */
function drawBox(area) {
  const layer = area.appendChild(element("div", { className: "drawing" }));
  const box = element("span", { className: "box" });
  const at = ({ clientX, clientY }) => {
    const { left, top, width, height } = layer.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((value) => Math.min(1, Math.max(0, value)));
  };
  say("Drag a box around the face. Esc cancels.");
  return new Promise((drawn) => {
    const cancel = (event) => event.key === "Escape" && layer.isConnected && (event.preventDefault(), layer.remove());
    addEventListener("keydown", cancel, { once: true });
    layer.onpointerdown = (down) => {
      const [x, y] = at(down);
      let sides = [x, y, 0, 0];
      layer.setPointerCapture(down.pointerId);
      layer.onpointermove = (move) => {
        const [toX, toY] = at(move);
        sides = [Math.min(x, toX), Math.min(y, toY), Math.abs(toX - x), Math.abs(toY - y)];
        sides.forEach((value, n) => box.style.setProperty(`--${"xywh"[n]}`, value));
        layer.append(box);
      };
      layer.onpointerup = () => {
        layer.onpointermove = null;
        if (Math.min(sides[2], sides[3]) < 0.005) return;
        layer.remove();
        drawn(sides);
      };
    };
  });
}

async function addFace(area, where) {
  const box = await drawBox(area);
  const { id, name } = await pickPerson(newPerson);
  return apply({ action: "add-face", input, ...where(), box, to: id, name });
}

function editNote() {
  const { row } = player.shot;
  const time = player.time;
  const form = $("#note form:last-of-type");
  form.note.value = $(".note", row)?.textContent ?? "";
  form.tags.value = $$(".tag", row).map((tag) => tag.textContent).join(", ");
  form.onsubmit = async (event) => {
    event.preventDefault();
    const edit = { action: "note", input, time, note: form.note.value, tags: form.tags.value.split(",") };
    // The dialog stays, with its text, unless that is saved.
    await save(edit).then(
      (saved) => reload(outcomeOf(edit, saved)),
      (error) => ($("output", form).textContent = error.message),
    );
  };
  $("#note").showModal();
}

/** The page opens again at the boundary that was moved, so that the result is in view. */
function nudge(frames) {
  const { start } = player.shot;
  player.seek(start + frames * player.period);
  return { action: "nudge", time: start, frames };
}

async function playCopy() {
  for (;;) {
    const { address, progress } = await request("proxy", { input });
    if (address) return player.open(`/${address}`);
    player.tell(`Making a playable copy: ${Math.floor(100 * progress)}%`);
    await new Promise((later) => setTimeout(later, 400));
  }
}

if ($(".player")) {
  const edits = {
    split: () => ({ action: "split", time: player.time }),
    join: () => ({ action: "join", time: player.shot.start }),
    earlier: () => nudge(-1),
    later: () => nudge(1),
    "add-person": async () => ({ action: "add-person", time: player.time, person: (await pickPerson()).id }),
  };
  const tools = $(".player").appendChild($("#amend"));
  tools.hidden = false;
  tools.addEventListener("click", () => player.pause(), { capture: true });
  for (const [id, make] of Object.entries(edits)) {
    $(`#${id}`).addEventListener("click", async () => {
      const edit = { input, ...(await make()) };
      rememberTime();
      apply(edit);
    });
  }
  $("#add-face").addEventListener("click", () => addFace($(".stage .picture"), () => ({ time: player.shownTime })));
  $("#edit-note").addEventListener("click", editNote);
  const enable = () => $$("#join, #earlier, #later").forEach((button) => (button.disabled = player.shot === shots[0]));
  player.addEventListener("time", enable);
  enable();
  $(".rows").addEventListener("click", ({ target }) => {
    const person = target.dataset.unseen;
    if (person) apply({ action: "add-person", input, time: shots[rows.indexOf(target.closest(".shot"))].start, person, present: false });
  });
  let isCopying = false;
  const copyIfNeeded = () => {
    if (isCopying || !player.needsCopy) return;
    isCopying = true;
    playCopy().catch((error) => player.tell(error.message));
  };
  player.addEventListener("checked", copyIfNeeded);
  copyIfNeeded();
} else if ($(".viewer")) {
  const onclick = () => addFace($(".viewer .picture"), () => ({ photo: viewed.dataset.path }));
  $(".viewer h2").after(element("button", { id: "draw", onclick }, "Add a face"));
}
