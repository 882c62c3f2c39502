<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="98ede6cd" kind="exception" delay-ms="0">
    <Message>java.lang.NullPointerException: Cannot invoke "org.gjt.sp.jedit.View.getStatus()" because the return value of "org.gjt.sp.jedit.GUIUtilities.getView(java.awt.Component)" is null</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Macros</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Macros"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Macros/menuitem:Interface</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Interface"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Macros/Interface/menuitem:Increase_Font_Size</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Increase Font Size"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
