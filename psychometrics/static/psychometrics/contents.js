// Links to each part of a calibration's evidence, which runs to many screens.
const contents = document.querySelector("nav.contents");

for (const [index, heading] of [...document.querySelectorAll(".evidence h2")].entries()) {
  heading.id ||= `part-${index + 1}`;
  const link = document.createElement("a");
  link.href = `#${heading.id}`;
  link.textContent = heading.textContent;
  contents.append(link);
}
