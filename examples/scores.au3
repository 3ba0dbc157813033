; A formula, a kernel and an error, from AutoIt. Put clave.dll beside this file.
#include <Array.au3>
#include "../autoit/Clave.au3"

Func Check($vResult, $iError = @error)
    If $iError = 0 Then Return $vResult
    MsgBox(16, "Clave", _Clave_LastError())
    Exit 1
EndFunc

Func Show($pArray)
    Local $aElements = Check(_Clave_Download($pArray))
    ConsoleWrite(_ArrayToString($aElements, " ") & @CRLF)
EndFunc

Check(_Clave_Startup(@ScriptDir & "\clave.dll"))
Global $pContext = Check(_Clave_ContextCreate())
Global $aScores[8] = [2, 4, 4, 4, 5, 5, 7, 9]
Global $pScores = Check(_Clave_Upload($pContext, $aScores))

Global $pFormula = Check(_Clave_FormulaCreate($pContext, "(a - mean(a)) / std(a)"))
Check(_Clave_FormulaSet($pFormula, "a", $pScores))
Global $pZ = Check(_Clave_FormulaRun($pFormula))
Show($pZ)

Global $pKernel = Check(_Clave_KernelCreate($pContext, _
        "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }"))
Check(_Clave_KernelSet($pKernel, "z", $pZ))
Check(_Clave_KernelSet($pKernel, "by", 10))
Check(_Clave_KernelRun($pKernel))
Show($pZ)

Global $pMistake = Check(_Clave_FormulaCreate($pContext, "maen(a)"))
Check(_Clave_FormulaSet($pMistake, "a", $pScores))
_Clave_FormulaRun($pMistake)
If @error Then ConsoleWrite(_Clave_LastError() & @CRLF)

_Clave_FormulaRelease($pMistake)
_Clave_KernelRelease($pKernel)
_Clave_FormulaRelease($pFormula)
_Clave_ArrayRelease($pZ)
_Clave_ArrayRelease($pScores)
_Clave_ContextRelease($pContext)
