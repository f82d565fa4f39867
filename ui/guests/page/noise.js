// The initiator of Noise's NN handshake, which hides a socket from a listener. ../wire.go is the responder.

import { hmac, join, randomKey, seal, sha256, toBytes, toHex, unseal, utf8, x25519 } from "./crypto.js";

/** @typedef {import("./crypto.js").Bytes} Bytes */
/** @typedef {{seal: (text: string) => Bytes, open: (sealed: Bytes) => string}} Channel */

/** It is exactly as long as a hash, so it stands for its own. */
const PROTOCOL = utf8("Noise_NN_25519_ChaChaPoly_SHA256");
/** A line is padded to this many characters, so that its length tells no password's or card's. */
const SHORTEST = 384;

/** Noise's HKDF, with two outputs. @param {Bytes} chain @param {Bytes} material */
function derive(chain, material) {
  const key = hmac(chain, material), first = hmac(key, join([1]));
  return [first, hmac(key, join(first, [2]))];
}

/** @param {number} count of the messages before this one */
const nonce = (count) => join([0, 0, 0, 0], toBytes(count, 8));

/** Returns the first message in hex, and what takes the answer. */
export function handshake() {
  const secret = randomKey(), ours = x25519(secret);
  /** @param {Bytes} answer @returns {Channel} */
  function finish(answer) {
    const theirs = answer.slice(0, 32), [chain, key] = derive(PROTOCOL, x25519(secret, theirs));
    // The hash has taken in an empty prologue, our key, an empty payload and their key.
    unseal(key, nonce(0), answer.slice(32), sha256(sha256(sha256(sha256(PROTOCOL), ours)), theirs));
    const [sending, receiving] = derive(chain, join());
    let sent = 0, received = 0;
    return {
      seal: (text) => seal(sending, nonce(sent++), utf8(text.padEnd(SHORTEST))),
      open: (sealed) => new TextDecoder().decode(unseal(receiving, nonce(received++), sealed)),
    };
  }
  return { offer: toHex(ours), finish };
}
