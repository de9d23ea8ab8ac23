// The player's entry: load, run the test, and see the answers safely to the server.
import { button, element } from "./dom.js";
import { Flow } from "./flow.js";
import { Journey } from "./journey.js";
import { Media } from "./media.js";
import { Kept, Unkept } from "./record.js";
import { Stage } from "./stage.js";

const plan = JSON.parse(document.querySelector("#plan").textContent);
const { words } = plan;
const page = new AbortController();
const media = new Media(plan.places);
const sections = plan.test.sections.filter(({ name }) => !plan.only || name === plan.only);
const journey = plan.test.test === "game" && sections.length ? new Journey(sections, words) : null;
const stage = new Stage(words, media, journey, () => document.dispatchEvent(new Event("silenced")));
document.body.classList.add(plan.test.test);
const record = plan.sitting ? new Kept(plan.sitting, stop) : new Unkept();

const said = (text, attributes) => element("p", { class: "said", ...attributes }, text);
const exit = (label) => element("a", { class: "quiet", href: plan.exit_url }, label);

function stop(reason, ...more) {
  if (page.signal.aborted) return;
  page.abort();
  stage.notice(reason, words[reason], said(words[`${reason}_text`]), ...more);
}

async function finish() {
  page.signal.throwIfAborted();
  const ending = plan.sample ? plan.test.wording.sample_end : plan.test.wording.end;
  media.say(ending.audio, page.signal).catch(() => {});
  if (plan.sitting) {
    stage.notice("sending", words.nearly_finished, said(ending.text), said(words.sending));
    await record.delivered();
    page.signal.throwIfAborted();
    // Another tab may have sent the last answers, or the server may lack one: it knows which.
    if (!record.finished) return location.reload();
  }
  const way = exit(plan.sitting ? words.next_person : words.leave);
  const view = stage.cheer(
    "finished",
    words.finished,
    said(ending.text),
    said(plan.sitting ? words.sent : ""),
    way,
  );
  if (journey) view.firstChild.replaceWith(journey.end());
}

// On a shared tablet, Back must not bring the last examinee's sitting out of the browser's cache.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  page.abort();
  location.reload();
});

try {
  const trouble = said("", { role: "status" });
  stage.notice("loading", words.loading, trouble);
  const flow = new Flow(plan, stage, record, page.signal);
  if (!flow.isOver) {
    await media.load(plan.media_url, page.signal, () => {
      trouble.textContent = words.loading_failed;
    });
  }
  await flow.run();
  await finish();
} catch (error) {
  if (!page.signal.aborted) {
    const reload = button("go", words.reload);
    reload.addEventListener("click", () => location.reload());
    stop("broken", reload);
    throw error;
  }
}
