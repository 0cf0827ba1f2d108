// A match: through a relay, or alone.

import { join, Match, plainInvite } from "../generated/page/page.js";
import { Driver } from "../link/driver.js";
import { describe } from "../link/pipes.js";
import { Seat } from "../link/seats.js";
import { frames } from "./frames.js";
import { asked } from "./route.js";
import { canvas, element, reveal, setText, showPanel, showProgress, showTrouble, Trouble } from "./screen.js";
import { store, stored } from "./storage.js";
import { openWindow } from "./window.js";

const ASK_AGAIN = "Ask the host for the link again, and copy the whole of it.";

/** A link holds a whole invite, or only the match and the key of one for the relay that serves this page. */
function inviteOf(text: string): string {
  const port = location.port || (location.protocol === "https:" ? "443" : "80");
  // Chat programs take a sentence's last marks for part of a link.
  const tidy = text.trim().replace(/[.,;!?)'">]+$/, "");
  try {
    return plainInvite(tidy.includes("://") ? tidy : `intercut://${location.hostname}:${port}/${tidy}`);
  } catch (error) {
    const why = describe(error).startsWith("an invite looks like") ? "a part of it is missing" : describe(error);
    throw new Trouble(`this link is no invite: ${why}`, ASK_AGAIN);
  }
}

/** Someone must press a button first. So a preview of the link takes no seat, and the browser allows sound. */
function askForName(): Promise<void> {
  const field = element("name", HTMLInputElement);
  field.value = stored("name") ?? "";
  showPanel("join");
  field.focus();
  return new Promise((resolve) => {
    element("joining", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      store("name", field.value.trim());
      resolve();
    };
  });
}

function withAdvice(error: unknown): Trouble {
  const cause = describe(error);
  if (cause.includes("reach a relay") || cause.includes("was lost") || cause.includes("shut down")) {
    return new Trouble(cause, "Check your connection, and ask the host whether the relay is running. Then try again.");
  }
  if (cause.includes("seat")) return new Trouble(cause, "Ask the host for the link to spectate, or for a new match.");
  return new Trouble(cause, `The match may be over. ${ASK_AGAIN}`);
}

export async function playWithOthers(text: string): Promise<void> {
  const invite = inviteOf(text);
  if (!Seat.isHeld(invite)) await askForName();
  showProgress("Dialling the relay");
  const name = element("name", HTMLInputElement).value.trim() || (stored("name") ?? "");
  const link = join(invite, name, await new Seat().claim(invite), asked("spare"));
  const only = (["webtransport", "websocket"] as const).find((transport) => transport === asked("transport"));
  const driver = new Driver(link, only);
  const match = await driver
    .entry(() => Match.poll(link))
    .catch((error: unknown) => {
      throw withAdvice(error);
    });
  frames.onDrawn = () => driver.flush();
  await openWindow(match, () => match.open(canvas)).catch((error: unknown) => {
    // The others must not wait for a player who cannot see.
    match.leave();
    driver.flush();
    throw error;
  });

  let shown = "";
  driver.onNews = () => {
    const transport = driver.transport && (driver.transport === "websocket" ? "WebSocket" : "WebTransport");
    if (transport && transport !== shown) setText("status", `By ${(shown = transport)}`);
    try {
      match.step();
    } catch (error) {
      driver.onNews = undefined;
      showTrouble(withAdvice(error));
    }
  };
  const message = element("message", HTMLInputElement);
  element("chat", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    // A message that could not go stays to be sent again.
    if (message.value.trim() && !match.chat(message.value)) return;
    message.value = "";
    driver.flush();
    canvas.focus();
  };
  reveal("chat");
}

/** Nobody else is playing, so it stands still while its tab is hidden. */
export async function playAlone(mission: string): Promise<void> {
  let match: Match;
  try {
    match = Match.alone(mission);
  } catch (error) {
    throw new Trouble(describe(error), "Choose one on the first page.");
  }
  await openWindow(match, () => match.open(canvas));
}
