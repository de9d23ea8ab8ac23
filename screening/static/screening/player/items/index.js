// The item types. Each has:
//   clips(item)                              optional: the recordings to decode ahead
//   present(item, {area, media, words}, signal)
//     shows the item, and resolves when the clock should start, with
//     accept(answer)   begin taking input, and call answer(response, timeStamp)
//     onset            optional: the time of the frame that showed it, if that has begun
//     draft()          optional: what has been entered so far, if anything
//     replay()         optional: play the item again. Its button goes in the `.extras` element.
import * as choice from "./choice.js";
import * as find from "./find.js";
import * as order from "./order.js";
import * as read from "./read.js";
import * as round from "./round.js";
import * as split from "./split.js";
import * as spot from "./spot.js";
import * as typed from "./typed.js";
import * as write from "./write.js";

export const ITEM_TYPES = { choice, find, order, read, round, split, spot, typed, write };
