/** Takes the place of the package `debug` in the agents, which under $DEBUG would print passwords and signed headers. */
export default () => () => {};
