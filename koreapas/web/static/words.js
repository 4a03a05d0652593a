// The page's own words. They are written in English, and the server has their Korean.

let korean = {};
export let language = localStorage.getItem("language") ?? "ko";

export function say(english, ...values) {
  let next = 0;
  const template = (language === "ko" && korean[english]) || english;
  return template.replace(/\{(\d?)\}/g, (_, place) => values[place || next++].toLocaleString("en"));
}

export function learn(words) {
  korean = words;
  relabel();
}

export function switchLanguage() {
  language = language === "ko" ? "en" : "ko";
  localStorage.setItem("language", language);
  relabel();
}

function relabel() {
  document.documentElement.lang = language;
  for (const one of document.querySelectorAll("[data-say]")) one.textContent = say(one.dataset.say);
  for (const one of document.querySelectorAll("[data-label]")) one.ariaLabel = say(one.dataset.label);
  document.querySelector("#language").textContent = language === "ko" ? "English" : "한국어";
  document.querySelector("#question").placeholder = say("Ask in Korean. A follow-up goes on from the last answer.");
}
