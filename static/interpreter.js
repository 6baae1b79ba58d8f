// PyScript imports this in place of Pyodide, and gets the interpreter that boot.js is already starting.
let getInterpreter;
export const version = "leastline";
export const setInterpreterLoader = (loader) => (getInterpreter = loader);
export const loadPyodide = () => getInterpreter();
