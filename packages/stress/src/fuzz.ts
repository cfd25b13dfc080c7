import './simulation/entropy.js';
import { fuzz } from './fuzzer/fuzzer.js';
import { runTrials } from './trials.js';

void runTrials('fuzz', fuzz);
