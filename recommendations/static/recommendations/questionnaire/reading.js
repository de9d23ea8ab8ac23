// Reads parts of the page aloud. A voice that is not local would send the words to its maker, so
// without a local voice in the page's language there are no buttons.
const { listen, stop } = document.querySelector("main").dataset;
const buttons = [];

function voiceFor(element) {
  const language = element.closest("[lang]").lang;
  const voices = speechSynthesis
    .getVoices()
    .filter((voice) => voice.localService && voice.lang.toLowerCase().startsWith(language));
  return voices.find((voice) => voice.default) ?? voices[0];
}

function sentencesOf(part) {
  const lines = [...part.querySelectorAll("h1, h2, legend, p, .hint, label, button:not(.listen)")];
  return lines.flatMap((line) => {
    const voice = voiceFor(line);
    if (!voice) return [];
    const sentence = new SpeechSynthesisUtterance(line.textContent.trim());
    return Object.assign(sentence, { voice, lang: voice.lang, rate: 0.9 });
  });
}

function toggle(button, part) {
  const wasReading = button.textContent === stop;
  speechSynthesis.cancel();
  for (const each of buttons) each.textContent = listen;
  if (wasReading) return;
  const sentences = sentencesOf(part);
  button.textContent = stop;
  sentences.at(-1).addEventListener("end", () => {
    button.textContent = listen;
  });
  for (const sentence of sentences) speechSynthesis.speak(sentence);
}

function offer() {
  if (buttons.length || !voiceFor(document.documentElement)) return;
  for (const part of document.querySelectorAll("[data-aloud]")) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "button listen", textContent: listen });
    button.addEventListener("click", () => toggle(button, part));
    part.append(button);
    buttons.push(button);
  }
}

if ("speechSynthesis" in window) {
  offer();
  speechSynthesis.addEventListener("voiceschanged", offer);
  addEventListener("pagehide", () => speechSynthesis.cancel());
}
