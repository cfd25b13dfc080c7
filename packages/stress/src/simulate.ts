import './simulation/entropy.js';
import { simulate } from './simulation/simulation.js';
import { runTrials } from './trials.js';

void runTrials('simulate', simulate);
